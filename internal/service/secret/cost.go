package secret

import (
	"math"
	"reflect"
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
)

const maxPattern = 2 << 10

const (
	errPatternLength plainError = "a regular expression is longer than 2 KiB"
	errPattern       plainError = "a regular expression is not valid"
)

// foresee pays ahead for the calls whose result or effort can be far larger than their arguments,
// since nothing can stop a call that has begun.
func (b *budget) foresee(family string, args []reflect.Value) error {
	number := func(i int) float64 { return float64(args[i].Int()) }
	length := func(i int) float64 { return float64(args[i].Len()) }
	count := func(i int, part string) float64 { return float64(strings.Count(args[i].String(), part)) }
	var size, work float64
	switch family {
	case "repeat":
		size = number(0) * length(1)
	case "indent", "nindent":
		size = number(0) * (count(1, "\n") + 1)
	case "replace":
		size = count(2, args[0].String()) * length(1)
	case "wrapWith":
		size = 2 * length(2) / max(number(0), 1) * length(1)
	case "join":
		size = length(0) * items(args[1])
	case "split", "splitList":
		size = count(1, args[0].String()) * itemSize
	case "splitn":
		if size = count(2, args[0].String()) * itemSize; number(1) >= 0 {
			size = min(size, number(1)*itemSize)
		}
	case "until", "untilStep", "seq":
		size = sequenceLength(family, args) * itemSize
	case "printf":
		size = printedSize(args[0].String(), args[1:])
	case "randAlpha", "randAlphaNum", "randAscii", "randNumeric":
		work = number(0) * 1024 // each character takes several reads of the system's generator
	case "uniq":
		work = items(args[0]) * sizeOf(args[0]) / 2
	case "without":
		work = float64(len(args)) * sizeOf(args[0])
	case "trimAll":
		work = length(0) * length(1) / itemSize
	case "semverCompare":
		work = length(0) * (length(0) + length(1))
	case "mulf", "divf":
		work = 1024 * float64(len(args)*len(args)) // the digits pile up until the end
	case "regexMatch", "regexFind", "regexFindAll", "regexSplit", "regexReplaceAll", "regexReplaceAllLiteral":
		return b.foreseeSearch(family, args)
	}
	if size > maxValue {
		return errValue
	}
	return b.spend(0, work)
}

func items(v reflect.Value) float64 {
	if v = reflect.ValueOf(v.Interface()); v.Kind() == reflect.Slice {
		return float64(v.Len())
	}
	return 1
}

func sequenceLength(family string, args []reflect.Value) float64 {
	var n []float64
	for _, arg := range args {
		if n = append(n, float64(arg.Int())); math.Abs(n[len(n)-1]) > math.MaxInt/4 {
			return math.Inf(1) // Sprig's counter would overflow and never arrive
		}
	}
	switch {
	case len(n) == 1:
		return math.Abs(n[0])
	case len(n) == 2:
		return math.Abs(n[1] - n[0])
	case len(n) == 3 && family == "seq" && n[1] != 0:
		return (n[2] - n[0]) / n[1]
	case len(n) == 3 && family == "untilStep" && n[2] != 0:
		return (n[1] - n[0]) / n[2]
	}
	return 0
}

var (
	verbOptions = regexp.MustCompile(`%[-+# 0-9.*\[\]]+`)
	widths      = regexp.MustCompile(`[0-9]+|\*`)
)

// printedSize is the most that padding and repeated arguments can add to printf's result.
func printedSize(format string, args []reflect.Value) float64 {
	largest, padded, star := 0.0, 1.0, 0.0
	for _, arg := range args {
		size := sizeOf(arg)
		largest = max(largest, size)
		switch v := reflect.ValueOf(arg.Interface()); {
		case v.CanInt():
			star = max(star, math.Abs(float64(v.Int())))
		case v.CanUint():
			star = max(star, float64(v.Uint()))
		case v.Kind() != reflect.String:
			padded = max(padded, size/itemSize) // each item is padded
		}
	}
	size := 0.0
	for _, options := range verbOptions.FindAllString(format, -1) {
		if strings.Contains(options, "[") {
			size += largest
		}
		for _, digits := range widths.FindAllString(options, -1) {
			width, _ := strconv.ParseFloat(digits, 64)
			if digits == "*" {
				width = star
			}
			size += width * padded
		}
	}
	return size
}

func (b *budget) foreseeSearch(family string, args []reflect.Value) error {
	pattern, text := args[0].String(), args[1].String()
	if len(pattern) > maxPattern {
		return errPatternLength
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return errPattern
	}
	states := patternSize(parsed) * float64(1+parsed.MaxCap()/8)
	scan := states * float64(len(text)+1)
	if err := b.spend(0, 256*states+scan); err != nil || family == "regexMatch" || family == "regexFind" {
		return err
	}
	compiled := regexp.MustCompile(pattern)
	// The search for each match may read to the end of the text, unless the pattern is a plain word.
	if _, plain := compiled.LiteralPrefix(); plain {
		scan = 1
	}
	affordable := min((maxWork-b.work)/scan, maxValue/itemSize)
	matches := float64(len(compiled.FindAllStringIndex(text, int(affordable)+1)))
	if matches > affordable {
		return errWork
	}
	if with := args[2]; with.Kind() == reflect.String &&
		matches*float64(with.Len())+float64(strings.Count(with.String(), "$"))*float64(len(text)) > maxValue {
		return errValue
	}
	return b.spend(0, matches*scan)
}

// patternSize is about the number of states that a pattern compiles to.
func patternSize(re *syntax.Regexp) float64 {
	size := 1.0
	if re.Op == syntax.OpLiteral {
		size = float64(len(re.Rune))
	}
	for _, sub := range re.Sub {
		size += patternSize(sub)
	}
	return size * float64(max(re.Min, re.Max, 1))
}
