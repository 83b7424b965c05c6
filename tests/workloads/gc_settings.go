// Prints the GC settings that are in force.
package main

import (
	"fmt"
	"runtime/debug"
)

func main() {
	fmt.Println("GOGC =", debug.SetGCPercent(-1))
	fmt.Println("GOMEMLIMIT =", debug.SetMemoryLimit(-1))
}
