// Package examples embeds the example chart, so that the demo runs from any folder.
package examples

import "embed"

// Charts holds the folder shop.
//
//go:embed all:shop
var Charts embed.FS
