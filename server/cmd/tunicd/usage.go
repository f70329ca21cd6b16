package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"tunic/core/base/audit"
	"tunic/server/config"
)

func usageCommand() *cobra.Command {
	var path, since string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "usage [AUDIT-FILE…]", Short: "Sum up audit logs by key",
		Long:    "Sum up audit logs by key: that of --config with its rotated files, or the files named.",
		Example: "  tunicd usage --config gateway.yaml --since 24h",
		RunE: func(cmd *cobra.Command, files []string) error {
			from, err := parseSince(since)
			if err != nil {
				return err
			}
			if (path == "") == (len(files) == 0) {
				return errors.New("name either --config or audit files")
			}
			if path != "" {
				log, err := config.AuditFile(path)
				if err != nil {
					return err
				}
				files = audit.Files(log)
			}
			usage, skipped, err := audit.Sum(files, from)
			if err != nil {
				return err
			}
			if skipped > 0 {
				advise(cmd, "Skipped %d lines that are not audit lines.", skipped)
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(usage)
			}
			return writeTable(cmd.OutOrStdout(), usageRows(usage))
		},
	}
	cmd.Flags().StringVarP(&path, "config", "c", "", "the configuration `file` of a relay, exit or gateway")
	cmd.Flags().StringVar(&since, "since", "", "count from this `time`: 24h or 7d ago, a day (2027-01-31, in UTC) or RFC 3339")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func parseSince(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if ago, err := time.ParseDuration(text); err == nil && ago >= 0 {
		return time.Now().Add(-ago), nil
	}
	if days, ok := strings.CutSuffix(text, "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			return time.Now().UTC().AddDate(0, 0, -int(n)), nil
		}
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if from, err := time.Parse(layout, text); err == nil {
			return from, nil
		}
	}
	return time.Time{}, fmt.Errorf("--since %q is not a duration such as 24h or 7d, a day such as 2027-01-31, or an RFC 3339 time", text)
}

func usageRows(usage []audit.Usage) [][]string {
	rows := [][]string{{"KEY", "REQUESTS", "LIMITED", "BLOCKED", "FAILED", "PROMPT TOKENS", "COMPLETION TOKENS", "PII IN", "PII OUT"}}
	for _, u := range usage {
		row := []string{cmp.Or(u.Key, "(no key)")}
		if strings.ContainsFunc(u.Key, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			row[0] = strconv.Quote(u.Key)
		}
		for _, n := range []int{u.Requests, u.Limited, u.Blocked, u.Failed, u.PromptTokens, u.CompletionTokens, u.Input, u.Output} {
			row = append(row, strconv.Itoa(n))
		}
		rows = append(rows, row)
	}
	return rows
}
