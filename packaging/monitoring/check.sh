#!/bin/sh
# Has promtool check the alert rules, fire each of them, and parse the dashboard's queries.
set -eu
cd "$(dirname "$0")"
promtool check rules alerts.yaml
promtool test rules alerts_test.yaml

rules=$(mktemp)
trap 'rm "$rules"' EXIT
{
	printf 'groups:\n- name: dashboard\n  rules:\n'
	sed -n 's/^ *"expr": \(.*\),$/\1/p' dashboard.json | sed 's/[$]__rate_interval/5m/g' | awk '{ print "  - {record: query" NR ", expr: " $0 "}" }'
} >"$rules"
promtool check rules "$rules"
