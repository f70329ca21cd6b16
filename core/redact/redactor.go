package redact

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tunic/core/base/jsontree"
	"tunic/core/detect"
	"tunic/core/release"
)

// MaxFindings bounds the findings in one request.
const MaxFindings = 500_000

// Why a request cannot be redacted.
var (
	ErrInvalidString   = errors.New("a string holds an invalid escape or a raw control character")
	ErrTooManyFindings = fmt.Errorf("the request holds more than %d values to hide", MaxFindings)
	ErrTooRepetitive   = errors.New("the text repeats the start of long hidden values too often to be searched")
)

// Detectors are those of one direction. Either may be nil. They are apart so
// that a value to be watched cannot swallow one to be hidden.
type Detectors struct {
	Hide  *detect.Detector
	Watch *detect.Detector
}

// Options configure a Redactor.
type Options struct {
	Detectors                    // for requests
	Categories []detect.Category // all that a label can have
	Hidden     []detect.Category // those that Hide looks for
	Always     []string
	Never      []string
	Mask       bool
	Restore    bool
}

// Redactor finds and labels the values in texts. It is safe for concurrent use.
type Redactor struct {
	Options
	labels        *labelFinder
	always, never map[string]bool // in lower case
}

// New returns a Redactor.
func New(options Options) *Redactor {
	folded := func(values []string) map[string]bool {
		set := map[string]bool{}
		for _, value := range values {
			set[foldTerm(value)] = true
		}
		return set
	}
	return &Redactor{options, newLabelFinder(options.Categories, options.Categories), folded(options.Always), folded(options.Never)}
}

func foldTerm(term string) string { return strings.ToLower(strings.Join(strings.Fields(term), " ")) }

// Hides reports whether the options call for hiding a value that no detector
// has just found.
func (r *Redactor) Hides(category detect.Category, value string) bool {
	if !slices.Contains(r.Hidden, category) || len(r.never) > 0 && r.never[foldTerm(value)] {
		return false
	}
	// A term is one only while it is on the list.
	return category != detect.Term || r.always[foldTerm(value)] || len(r.Hide.Find("", value)) > 0
}

var toldCategories = map[Form]detect.Category{Login: detect.User, Repository: detect.Host}

// Scan returns the hits that follow from the text alone, in any order.
func (r *Redactor) Scan(t *Text) ([]Hit, error) {
	if !jsontree.ValidString(t.Raw) {
		return nil, ErrInvalidString
	}
	if category, told := toldCategories[t.Form]; told && r.Hides(category, t.Raw) {
		from := Recurring
		if t.Form == Login {
			from = Detected // and so hidden in the paths beside it too
		}
		return []Hit{{End: int32(len(t.Raw)), Source: from, escapes: 1, Category: category, Rule: "identity field"}}, nil
	}
	hits := finder(func(key, text string) (hits []Hit) {
		if r.Hide != nil {
			hits = toHits(hits, r.Hide.Find(key, text), Detected)
		}
		if r.Watch != nil {
			hits = toHits(hits, r.Watch.Find(key, text), Observed)
		}
		if t.Form != Thought {
			inReason := release.HoldsReason(text)
			r.labels.each(text, func(w written) bool {
				if inReason && w.shape == bare {
					return true
				}
				hits = append(hits, Hit{Start: int32(w.start), End: int32(w.end), Source: Lookalike, Category: w.Category, Rule: lookalikeRule, written: w.shape, label: int32(w.Number)})
				return len(hits) <= MaxFindings
			})
		}
		return hits
	}).locate(t)
	if len(hits) > MaxFindings {
		return nil, ErrTooManyFindings
	}
	return slices.Clip(hits), nil
}

const lookalikeRule = "look-alike"

// Search returns where find matches in each layer of a text's encoding.
func Search(t *Text, find func(text string) ([]Hit, error)) (hits []Hit, failure error) {
	hits = finder(func(_, text string) []Hit {
		found, err := find(text)
		failure = cmp.Or(failure, err)
		return found
	}).locate(t)
	return hits, failure
}

// Tally is a set of values by category.
type Tally map[detect.Category]map[string]struct{}

// Add counts a value once.
func (t Tally) Add(category detect.Category, value string) {
	if t[category] == nil {
		t[category] = map[string]struct{}{}
	}
	t[category][value] = struct{}{}
}
