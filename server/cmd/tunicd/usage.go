package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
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
			from, err := parseTime("since", since, ago)
			if err != nil {
				return err
			}
			if (path == "") == (len(files) == 0) {
				return errors.New("name either --config or audit files")
			}
			var log config.Audit
			if path != "" {
				if log, err = config.AuditOf(path); err != nil {
					return err
				}
				files = audit.Files(log.File)
			}
			report, err := audit.Sum(files, from)
			if err != nil {
				return err
			}
			for _, cause := range gaps(report, from, log, files) {
				advise(cmd, "%s", cause)
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(report.Usage)
			}
			return writeTable(cmd.OutOrStdout(), usageRows(report.Usage))
		},
	}
	cmd.Flags().StringVarP(&path, "config", "c", "", "the configuration `file` of a relay, exit or gateway")
	cmd.Flags().StringVar(&since, "since", "", "count from this `time`: 24h or 7d ago, a day (2027-01-31, in UTC) or RFC 3339")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// rotatedName is a file that took its number in a rotation.
var rotatedName = regexp.MustCompile(`\.\d+$`)

// gaps says why a report may not cover its whole period. The log is the zero
// value if the files were named one by one.
func gaps(report audit.Report, from time.Time, log config.Audit, files []string) (causes []string) {
	olderGone := log.File != "" && audit.IsFull(log.File, log.Keep)
	if log.File == "" {
		// Whether any is gone cannot be told, but none is if the log never rotated.
		olderGone = slices.ContainsFunc(files, func(name string) bool { return rotatedName.MatchString(name) || len(audit.Files(name)) > 1 })
	}
	switch begins := config.Moment(report.Begins); {
	case !report.Begins.After(from):
	case olderGone:
		causes = append(causes, fmt.Sprintf("The period is incomplete: these files begin at %s, and older lines may have been rotated away.", begins))
	case !from.IsZero():
		causes = append(causes, fmt.Sprintf("The log begins at %s; if the server ran before that, the period is incomplete.", begins))
	}
	if log.File != "" {
		for _, name := range audit.Missing(log.File) {
			causes = append(causes, fmt.Sprintf("The period may be incomplete: %s is missing.", name))
		}
	}
	if report.Lost > 0 {
		causes = append(causes, fmt.Sprintf("The period is incomplete: the server could not write %d lines.", report.Lost))
	}
	if report.Skipped > 0 {
		causes = append(causes, fmt.Sprintf("Skipped %d lines that are not audit lines.", report.Skipped))
	}
	return causes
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
