// ailments NAME: a program with one planted fault, or a healthy one.
package main

import (
	"os"
	"runtime"
	"time"
)

type node struct {
	next *node
	_    [7]int
}

var kept, sink *node

func chain(head *node, length int) *node {
	for i := 0; i < length; i++ {
		head = &node{next: head}
	}
	return head
}

func main() {
	for step := 0; step < 200; step++ {
		switch os.Args[1] {
		case "leak":
			kept = chain(kept, 10000)
			sink = chain(nil, 30000)
			// A run of under a second is too short for a leak to be judged.
			time.Sleep(5 * time.Millisecond)
		case "churn":
			if step == 0 {
				kept = chain(nil, 100000)
			}
			sink = chain(nil, 50000)
		default:
			sink = chain(nil, 1000)
			time.Sleep(10 * time.Millisecond)
		}
	}
	runtime.KeepAlive(kept)
}
