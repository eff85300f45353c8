package rollout

import (
	"fmt"
	"slices"
	"sync"
	"time"
	_ "time/tzdata" // the operator's image may have no zones of its own

	"github.com/davit-io/davit/api/davit/v1alpha1"
)

const (
	// horizon is how far the end of a freeze is looked for. Weekly windows that last longer never end.
	horizon = 8 * 24 * time.Hour
	clock   = "15:04"
)

// zones saves reading a zone's file for each cluster.
var zones sync.Map

func zoneOf(freeze v1alpha1.Freeze) (*time.Location, error) {
	if zone, ok := zones.Load(freeze.TimeZone); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(freeze.TimeZone)
	if err != nil || zone == time.Local {
		return nil, fmt.Errorf("%q is no time zone such as Europe/Berlin", freeze.TimeZone)
	}
	zones.Store(freeze.TimeZone, zone)
	return zone, nil
}

// frozenUntil is when a cluster's freezes end, or zero if none holds now.
func frozenUntil(freezes []v1alpha1.Freeze, cluster *v1alpha1.Cluster, now time.Time) time.Time {
	var thaw time.Time
	// One window may begin where another ends.
	for at := now; at.Sub(now) < horizon; at = thaw {
		for _, freeze := range freezes {
			if end := windowEnd(freeze, at); end.After(thaw) && (freeze.Selector == nil || matches(freeze.Selector, cluster)) {
				thaw = end
			}
		}
		if !thaw.After(at) {
			break
		}
	}
	return thaw
}

// never stands for the end of a freeze that has none.
var never = time.Date(9999, time.December, 31, 0, 0, 0, 0, time.UTC)

// windowEnd is the end of the window that a time is in, or zero if it is in none.
func windowEnd(freeze v1alpha1.Freeze, at time.Time) time.Time {
	until := never
	if freeze.Until != nil {
		until = freeze.Until.Time
	}
	zone, err := zoneOf(freeze)
	switch {
	case err != nil, !at.Before(until), freeze.From != nil && at.Before(freeze.From.Time):
		return time.Time{}
	case freeze.Start == "" && len(freeze.Days) == 0:
		return until
	}
	// Without them, both are midnight.
	start, _ := time.Parse(clock, freeze.Start)
	end, _ := time.Parse(clock, freeze.End)
	length := 0
	if !end.After(start) {
		length = 1
	}
	year, month, today := at.In(zone).Date()
	for _, day := range []int{today, today - 1} {
		weekday := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Format("Mon")
		opens := time.Date(year, month, day, start.Hour(), start.Minute(), 0, 0, zone)
		closes := time.Date(year, month, day+length, end.Hour(), end.Minute(), 0, 0, zone)
		if (len(freeze.Days) == 0 || slices.Contains(freeze.Days, weekday)) && !at.Before(opens) && at.Before(closes) {
			return slices.MinFunc([]time.Time{closes, until}, time.Time.Compare)
		}
	}
	return time.Time{}
}
