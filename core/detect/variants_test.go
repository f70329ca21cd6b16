package detect

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// customers is a file whose every variant must hide the same values.
var customers = [][]string{
	{"id", "name", "phone", "ssn", "password", "dob", "plan"},
	{"1", "May Long", "4155550132", "536907481", "swordfish", "1971-03-09", "gold"},
	{"2", "Al Green", "2125550188", "212558843", "Blue-Kettle9", "1984-11-30", "free"},
	{"3", "Sky Hill", "3125550111", "078451129", "s3cr3t!pw", "1990-01-17", "trial"},
}

func delimited(rows [][]string, before, between, after string) (lines []string) {
	for _, row := range rows {
		lines = append(lines, before+strings.Join(row, between)+after)
	}
	return lines
}

// aligned pads each column to its widest cell. verb is %*s or %-*s.
func aligned(rows [][]string, verb string) (padded [][]string) {
	for _, row := range rows {
		cells := make([]string, len(row))
		for i := range row {
			widest := slices.MaxFunc(rows, func(a, b []string) int { return len(a[i]) - len(b[i]) })
			cells[i] = fmt.Sprintf(verb, len(widest[i]), row[i])
		}
		padded = append(padded, cells)
	}
	return padded
}

var tableForms = map[string]func(rows [][]string) []string{
	"csv":       func(r [][]string) []string { return delimited(r, "", ",", "") },
	"trailing":  func(r [][]string) []string { return delimited(r, "", ",", ",") },
	"spaced":    func(r [][]string) []string { return delimited(r, "", ", ", "") },
	"quoted":    func(r [][]string) []string { return delimited(r, `"`, `","`, `"`) },
	"semicolon": func(r [][]string) []string { return delimited(r, "", ";", "") },
	"tsv":       func(r [][]string) []string { return delimited(r, "", "\t", "") },
	"sqlite":    func(r [][]string) []string { return delimited(r, "", "|", "") },
	"indented":  func(r [][]string) []string { return delimited(r, "    ", ",", "") },
	"markdown":  func(r [][]string) []string { return slices.Insert(delimited(r, "| ", " | ", " |"), 1, "|---|:--|") },
	"psql": func(r [][]string) []string {
		return slices.Insert(delimited(aligned(r, "%-*s"), " ", " | ", ""), 1, "----+------")
	},
	"box": func(r [][]string) []string {
		return slices.Insert(delimited(aligned(r, "%-*s"), "│ ", " │ ", " │"), 1, "├───┼───┤")
	},
	"column":        func(r [][]string) []string { return delimited(aligned(r, "%-*s"), "", "  ", "") },
	"pandas":        func(r [][]string) []string { return delimited(aligned(r, "%*s"), "", "  ", "") },
	"pandas narrow": func(r [][]string) []string { return delimited(aligned(r, "%*s"), "", " ", "") },
	"html":          func(r [][]string) []string { return delimited(r, "<tr><td>", "</td><td>", "</td></tr>") },
}

// variant returns the customers with their columns shuffled, renamed and added to.
func variant(random *rand.Rand) (rows [][]string) {
	extra := []string{"Amount ($)", "No.", "e-mail?", "2024", "% paid", "Größe", "a/b", "#"}
	names := map[string][]string{
		"name": {"name", "Name", "Full Name", "customer_name"}, "phone": {"phone", "Phone Number", "Mobile", "phone_1", "Tel."},
		"ssn": {"ssn", "SSN", "Social Security Number"}, "password": {"password", "Password", "PASSWORD", "user_pwd"}, "dob": {"dob", "Date of Birth", "birthDate"},
	}
	added := []int{0, 1, 3, 40}[random.IntN(4)]
	order := random.Perm(len(customers[0]) + added)
	for r, customer := range customers {
		var row []string
		for _, i := range order {
			switch {
			case i >= len(customer) && r == 0:
				row = append(row, extra[random.IntN(len(extra))])
			case i >= len(customer):
				row = append(row, "0")
			case r == 0 && names[customer[i]] != nil:
				row = append(row, names[customer[i]][random.IntN(len(names[customer[i]]))])
			default:
				row = append(row, customer[i])
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func TestEveryVariantOfATableHidesTheSameValues(t *testing.T) {
	d, random := mustNew(t, Options{}), rand.New(rand.NewPCG(3, 4))
	for _, form := range slices.Sorted(maps.Keys(tableForms)) {
		for range *rounds / 30 {
			lines := tableForms[form](variant(random))
			if random.IntN(3) == 0 {
				lines = slices.Insert(lines, len(lines)-1, "")
			}
			lines = slices.Concat([][]string{nil, {"Customers"}, {"Here is the export, as promised:", ""}, {"Customers,,,,,,"}}[random.IntN(4)], lines)
			if random.IntN(4) == 0 {
				for i := range lines {
					lines[i] = fmt.Sprintf("%6d\t%s", i+1, lines[i])
				}
			}
			text := []string{"", "\ufeff"}[random.IntN(2)] + strings.Join(lines, []string{"\n", "\r\n", "\r"}[random.IntN(3)])
			left := mark.ReplaceAllString(marked(text, d.Find("", text)), "")
			for _, customer := range customers[1:] {
				if slices.ContainsFunc(customer[1:6], func(value string) bool { return strings.Contains(left, value) }) || !strings.Contains(left, customer[6]) {
					t.Errorf("%s: %q leaves %q", form, text, left)
					break
				}
			}
			checkSplit(t, d, "", text, func() int { return 1 + random.IntN(40) })
		}
	}
}

func TestShortRowsDoNotHaveALongHeaderReadAgain(t *testing.T) {
	const rows = 1000
	d := mustNew(t, Options{})
	text := "ssn  name  " + strings.Repeat("ab  ", 1000) + "\n-----\n" + strings.Repeat("1\n", rows)
	if allocations := testing.AllocsPerRun(1, func() { d.Find("", text) }); allocations > 5*rows {
		t.Errorf("%v allocations", allocations)
	}
}

func TestLongBase64HidesOnlyWhatHoldsAValue(t *testing.T) {
	d := mustNew(t, Options{})
	for _, width := range []int{76, 1 << 20} {
		// The second address lies across the end of the first chunk.
		plain := strings.Repeat("some words ", 100) + "ann@example.org " + strings.Repeat("more words ", 2132) + "bob@example.org, and so on"
		var text string
		for line := range slices.Chunk([]byte(b64(plain)), width) {
			text += string(line) + "\n"
		}
		found := d.Find("", text)
		if len(found) != 2 || slices.ContainsFunc(found, func(f Finding) bool { return f.End-f.Start < 20 || f.End-f.Start > 30 }) {
			t.Errorf("width %d: %v", width, found)
		}
		checkSplit(t, d, "", text, func() int { return 700 })
	}
}
