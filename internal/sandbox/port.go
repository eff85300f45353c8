package sandbox

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"syscall"
)

const portAttempts = 5

// onFreePort calls start with a loopback port, and again with another if some
// process took that port between its choice and its use.
func onFreePort(ctx context.Context, start func(port int) error) error {
	return whilePortTaken(func() error {
		port, err := freePort(ctx)
		if err != nil {
			return err
		}
		return start(port)
	})
}

// whilePortTaken repeats start a few times, as long as that is why it fails.
func whilePortTaken(start func() error) error {
	for attempt := 1; ; attempt++ {
		if err := start(); !portTaken(err) || attempt == portAttempts {
			return err
		}
	}
}

// portTaken goes by text, since the error is the last output of another program.
func portTaken(err error) bool {
	return err != nil && strings.Contains(err.Error(), syscall.EADDRINUSE.Error())
}

func freePort(ctx context.Context) (int, error) {
	l, err := new(net.ListenConfig).Listen(ctx, "tcp", loopback(0))
	if err != nil {
		return 0, fmt.Errorf("find a free loopback port: %w", err)
	}
	return l.Addr().(*net.TCPAddr).Port, l.Close()
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
