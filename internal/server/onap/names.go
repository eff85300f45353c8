package onap

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// digestOf stands for some names. Objects are found by it, so its output must never change.
func digestOf(names ...string) string {
	hash := sha256.New()
	for _, name := range names {
		fmt.Fprintf(hash, "%d:%s", len(name), name)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// objectName turns any names into one that Kubernetes allows, that people recognise, and that no other names give.
func objectName(names ...string) string {
	return readable(strings.Join(names, "-"), digestOf(names...))
}

// readable gives a name of at most 53 characters that ends in suffix.
func readable(hint, suffix string) string {
	stem := strings.Trim(notInName.ReplaceAllString(strings.ToLower(hint), "-"), "-")
	if stem == "" {
		stem = "x"
	}
	return strings.TrimRight(stem[:min(len(stem), 52-len(suffix))], "-") + "-" + suffix
}

var wordsID = regexp.MustCompile(`^[a-z]{1,20}_[a-z]{1,20}$`)

// newID makes two words that can be pronounced, as one of about 2^44: an id is not to come back after its instance has gone.
func newID() string {
	const consonants, vowels = "bdfghjklmnprstvz", "aeiou"
	var id strings.Builder
	random := make([]byte, 14)
	_, _ = rand.Read(random) // it never fails
	for i := 0; i < len(random); i += 2 {
		if i == 6 {
			id.WriteByte('_')
		}
		id.WriteByte(consonants[int(random[i])%len(consonants)])
		id.WriteByte(vowels[int(random[i+1])%len(vowels)])
	}
	return id.String()
}

// instanceName and instanceID turn an id into the Instance's name, and back.
func instanceName(id string) string { return strings.ReplaceAll(id, "_", "-") }
func instanceID(name string) string { return strings.ReplaceAll(name, "-", "_") }
