package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tunic/core/base/httpx"
	"tunic/server/mock"
)

func mockCommand() *cobra.Command {
	var listen string
	var options mock.Options
	cmd := &cobra.Command{
		Use: "mock", Short: "Run a stand-in provider that echoes what it receives", Args: noArguments,
		Long: "Run a stand-in provider that echoes what it receives. The model's name picks the answer:\n\n  " + strings.Join(mock.Models(), "\n  "),
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			listener, err := net.Listen("tcp", listen)
			if err != nil {
				return err
			}
			logger := slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			server := httpx.NewServer(mock.New(options), logger)
			context.AfterFunc(ctx, func() { server.Close() })
			logger.Info("the mock provider is running", "url", "http://"+listener.Addr().String()+"/v1")
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8785", "the `address` to listen on")
	cmd.Flags().StringVar(&options.Key, "key", "", "require this API `key`")
	cmd.Flags().DurationVar(&options.Pace, "pace", 0, "the pause before each piece of a stream")
	return cmd
}
