package drift

import "time"

const (
	// freeCorrections is how many corrections in a row are made at once.
	freeCorrections = 3
	// truce is how long a correction must last, beyond the pause before it, to end a fight.
	truce    = 10 * time.Second
	maxPause = 5 * time.Minute
)

// A Fight paces the corrections of one object that another controller keeps changing back. The zero Fight has had none.
type Fight struct {
	// Rounds counts the corrections that did not last.
	Rounds int
	last   time.Time
	// pause is the wait that came before the last correction.
	pause time.Duration
}

// Lost notes that the object has drifted anew.
func (f Fight) Lost(now time.Time) Fight {
	// A rival that looks only now and then must not get a fresh start each time.
	if now.Sub(f.last) > truce+f.pause {
		return Fight{}
	}
	return f
}

// Next is the earliest time for the next correction.
func (f Fight) Next() time.Time { return f.last.Add(f.nextPause()) }

// Corrected notes a correction, or an attempt at one.
func (f Fight) Corrected(now time.Time) Fight {
	return Fight{Rounds: f.Rounds + 1, last: now, pause: f.nextPause()}
}

func (f Fight) nextPause() time.Duration {
	if f.Rounds < freeCorrections {
		return 0
	}
	return min(max(2*f.pause, time.Second), maxPause)
}
