// Package main is a library that keeps many goroutines busy, for calls_go.rb.
package main

import "C"

var garbage []byte

// Work returns the same number each time.
//
//export Work
func Work() C.int {
	done := make(chan int)
	for g := 0; g < 20; g++ {
		go func() {
			sum := 0
			for i := 0; i < 500000; i++ {
				sum += i * i % 7
			}
			done <- sum
		}()
	}
	total := 0
	for g := 0; g < 20; g++ {
		total += <-done
	}
	garbage = make([]byte, 1<<20)
	return C.int(total)
}

func main() {}
