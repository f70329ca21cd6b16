package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/detect"
	"tunic/core/guard"
	"tunic/desktop/tally"
	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
	"tunic/desktop/ui/traces"
)

func (s *Screen) todayPage() *kit.Box {
	content, reads := kit.Column(14), kit.Latest{Loop: s.Loop}
	s.bind(func(snapshot) {
		reads.Run(func() func() {
			totals, err := s.Control.Today()
			return func() {
				parts := []fyne.CanvasObject{figures(totals), byCategory(totals)}
				if checks := trace.DescribeChecks(totals.Checks); len(checks) > 0 {
					parts = slices.Insert(parts, 1, fyne.CanvasObject(kit.Notice(kit.Key, kit.Warn, kit.Sentence(strings.Join(checks, ", ")), "")))
				}
				if err != nil {
					parts = append(parts, kit.Problem(err))
				}
				content.Set(parts...)
				s.right.Refresh()
			}
		})
	})
	return kit.Column(14, kit.Note("Since midnight. The figures come from a log that holds counts and no content. A value counts once in each request that held it."), content)
}

func figures(totals tally.Totals) fyne.CanvasObject {
	figure := func(n int, name string) fyne.CanvasObject {
		return kit.Column(0, kit.Title(strconv.Itoa(n)), kit.Small(name)).Card().Pad(14, 10).Grow(1)
	}
	return kit.Row(12, figure(totals.Requests, "Requests"), figure(traces.Total(totals.Hidden), "Values hidden"),
		figure(totals.Refused, "Refused"), figure(totals.Failed, "Failed"))
}

func byCategory(totals tally.Totals) fyne.CanvasObject {
	all, most := guard.Counts{}, 1
	for _, counts := range []guard.Counts{totals.Hidden, totals.Passed, totals.Blocked} {
		for category, count := range counts {
			all[category] += count
			most = max(most, all[category])
		}
	}
	if len(all) == 0 {
		return kit.Note("No value has been found today.")
	}
	cells := func(name, bar fyne.CanvasObject, texts ...*kit.Text) fyne.CanvasObject {
		row := kit.Row(12, kit.Column(0, name).Width(210), kit.Column(0, bar).Grow(1))
		for _, text := range texts {
			row.Add(kit.Row(0, kit.Spring(), text).Width(76))
		}
		return row
	}
	count := func(n int) *kit.Text {
		if n == 0 {
			return kit.Body("–").In(kit.Muted)
		}
		return kit.Body(strconv.Itoa(n))
	}
	rows := []fyne.CanvasObject{cells(kit.Small(""), kit.Small(""), kit.Small("Hidden").Bold(), kit.Small("Let through").Bold(), kit.Small("Blocked").Bold())}
	categories := slices.Sorted(maps.Keys(all))
	slices.SortStableFunc(categories, func(a, b detect.Category) int { return all[b] - all[a] })
	for _, category := range categories {
		bar := kit.Row(0, kit.Column(0).Pad(0, 3).On(traces.CategoryColor(category), 3).Grow(float32(all[category])), kit.Spring().Grow(float32(most-all[category])))
		rows = append(rows, cells(categoryLabel(category), bar, count(totals.Hidden[category]), count(totals.Passed[category]), count(totals.Blocked[category])))
	}
	return kit.Rows(rows...)
}
