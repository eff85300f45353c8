package render

import (
	"fmt"
	"os"
	"runtime/metrics"
	"time"
)

// The Go runtime's memory limit is only a goal for its collector, so a worker's
// memory is watched, from both sides. The worker's own watch works on every
// system, but one long copy can hold up the collector and so every goroutine.
// The pool's watch cannot be held up, and needs Linux.

const memoryCheckPeriod = 10 * time.Millisecond

// watchMemory calls act once if measure passes limit. The returned function
// ends the watch and reports whether that happened.
func watchMemory(measure func() int64, limit int64, act func()) (stop func() bool) {
	done, exceeded := make(chan struct{}), make(chan bool, 1)
	go func() {
		defer close(exceeded)
		ticker := time.NewTicker(memoryCheckPeriod)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				if measure() > limit {
					exceeded <- true
					act()
					return
				}
			}
		}
	}()
	return func() bool {
		close(done)
		return <-exceeded
	}
}

// ownMemory returns the bytes that this process's runtime has in use.
func ownMemory() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}

// residentMemory returns the bytes that a process holds besides its program's
// file, or 0 where the system does not tell.
func residentMemory(pid int) int64 {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err != nil || shadowed {
		return 0
	}
	var size, resident, shared int64
	if _, err := fmt.Sscan(string(statm), &size, &resident, &shared); err != nil {
		return 0
	}
	return (resident - shared) * int64(os.Getpagesize())
}
