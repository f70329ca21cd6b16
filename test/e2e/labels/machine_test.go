package labels

import (
	"encoding/hex"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tunic/server/mock"
)

var seeds = flag.Int("seeds", 3, "how many runs of the state machine each API gets")

// A fact is a numbered value. The user states it as "f7: MAIL=value ;", and the
// model repeats it as "f7 is value indeed ;" with whatever stood for the value.
var (
	stated   = regexp.MustCompile(`f(\d+): [A-Za-z_ ]+[=:] ?([^;]+) ;`)
	repeated = regexp.MustCompile(`f(\d+) is ([^;\n]+) indeed ;`)
	sealed   = regexp.MustCompile(`[A-Z2-7]{26}=([0-9a-f]+)`)
)

var (
	ordinaryWords = strings.Fields("sunshine dragon monkey shadow butterfly chocolate rainbow diamond pepper thunder")
	givenNames    = strings.Fields("Rosalind Thaddeus Ingrid Priyanka Bartholomew")
	familyNames   = strings.Fields("Okonkwo Lindqvist O'Callaghan Venkataraman")
	terms         = strings.Fields("walnut bluebird quartz")
)

// thread is one conversation as its client holds it.
type thread struct {
	history []turn
	// asked and shown are the latest request's items, as the client and as the provider had them.
	asked, shown []string
	policy       int
}

type machine struct {
	*desk
	*rand.Rand
	api     api
	threads []*thread
	facts   []string
	policy  int // how many terms are hidden
	checked int
	serial  int
}

func (m *machine) state() string {
	n := len(m.facts)
	cue, value := "DB_PASSWORD=", ordinaryWords[m.IntN(len(ordinaryWords))]
	switch m.IntN(5) {
	case 0:
		cue, value = "MAIL=", fmt.Sprintf("user%d@corp.example.com", m.IntN(12))
	case 1:
		cue, value = "Patient name: ", givenNames[m.IntN(len(givenNames))]+" "+familyNames[m.IntN(len(familyNames))]
	case 2:
		cue, value = "API_TOKEN=", fmt.Sprintf("Zq%xLm7", m.Uint64())
	case 3:
		value = strconv.Itoa(48000 + m.IntN(999))
	}
	m.facts = append(m.facts, value)
	return fmt.Sprintf("f%d: %s%s ;\nand the %s too", n, cue, value, terms[m.IntN(len(terms))])
}

// answer plays a model that knows only what the request shows, its own sealed thinking included.
func (m *machine) answer(body string) mock.Reply {
	text := strings.ReplaceAll(body, `\n`, "\n")
	for _, match := range sealed.FindAllStringSubmatch(body, -1) {
		thinking, _ := hex.DecodeString(match[1])
		text += string(thinking)
	}
	var known []string
	for _, match := range slices.Concat(stated.FindAllStringSubmatch(text, -1), repeated.FindAllStringSubmatch(text, -1)) {
		known = append(known, fmt.Sprintf("f%s is %s indeed ;\n", match[1], match[2]))
	}
	some := func() (said string) {
		for range min(len(known), 1+m.IntN(3)) {
			said += known[m.IntN(len(known))]
		}
		return said
	}
	m.serial++
	reply := mock.Say(fmt.Sprintf("Answer %d.\n%sThat is all.", m.serial, some()))
	switch m.IntN(6) {
	case 0:
		reply = mock.Say("Done.")
	case 1, 2:
		reply.Calls = []mock.Call{{Name: "Write", Arguments: `{"file_path":"notes.txt","content":` + q(some()) + "}"}}
	}
	if m.IntN(3) > 0 {
		reply.Thinking = "Thinking. " + some()
	}
	return reply
}

// send makes a request of a thread, and checks both directions.
func (m *machine) send(th *thread) turn {
	var got turn
	switch m.IntN(8) {
	case 0:
		got = m.exchange(m.api, th.history, true, &reader{left: 2 + m.IntN(30)})
	case 1:
		got = m.killAfter(2+m.IntN(30), m.api, th.history)
	default:
		got = m.exchange(m.api, th.history, m.IntN(2) == 0, &reader{left: -1})
	}
	if !gjson.Valid(got.input) {
		got.tool, got.input = "", ""
	}
	for _, match := range repeated.FindAllStringSubmatch(got.text+got.argument("content"), -1) {
		n, _ := strconv.Atoi(match[1])
		if m.checked++; match[2] != m.facts[n] {
			m.t.Fatalf("fact %d came back as %q, not %q, for %s", n, match[2], m.facts[n], m.sent)
		}
	}
	m.checkSent(th)
	return got
}

func (m *machine) checkSent(th *thread) {
	readable := sealed.ReplaceAllString(m.sent, "")
	for _, value := range slices.Concat(m.facts, terms[:m.policy]) {
		for part := range strings.FieldsSeq(value) {
			if strings.Contains(readable, part) && (part[0] > '9' || regexp.MustCompile(`[ =]`+part).MatchString(readable)) {
				m.t.Fatalf("%q left in %s", part, m.sent)
			}
		}
	}
	_, body := m.api.request(th.history, false)
	asked, shown := items(body, m.api), items(m.sent, m.api)
	if m.api.name == chat.name && strings.Contains(shown[0], `"system"`) {
		shown = shown[1:] // the note
	}
	// A history that has lost every telling answer is a new conversation.
	known := slices.ContainsFunc(th.history, func(t turn) bool {
		return t.signature != "" || t.role == "assistant" && strings.Contains(t.text, "indeed")
	})
	steady := known && th.policy == m.policy && len(shown) == len(asked) && len(th.shown) == len(th.asked)
	for i := 0; steady && i < min(len(asked), len(th.asked)) && asked[i] == th.asked[i]; i++ {
		if shown[i] != th.shown[i] {
			m.t.Fatalf("item %d was\n%s\nand is now\n%s\nin %s", i, th.shown[i], shown[i], m.sent)
		}
	}
	if strings.Count(m.sent, "Privacy note") > 1 {
		m.t.Fatalf("more than one note in %s", m.sent)
	}
	th.asked, th.shown, th.policy = asked, shown, m.policy
}

func items(body string, a api) (raws []string) {
	for _, item := range gjson.Get(body, a.field).Array() {
		raws = append(raws, item.Raw)
	}
	return raws
}

// advance has the model answer a thread, and the user or a tool go on.
func (m *machine) advance(th *thread) {
	got := m.send(th)
	if got.text+got.tool != "" {
		th.history = append(th.history, got)
	}
	if got.tool != "" {
		th.history = append(th.history, resultOf(got, "Wrote:\n"+got.argument("content")+m.state()))
	} else {
		th.history = append(th.history, user(m.state()))
	}
}

func (m *machine) step() {
	th := m.threads[m.IntN(len(m.threads))]
	at := m.IntN(len(th.history))
	switch m.IntN(20) {
	case 0:
		m.threads = append(m.threads, &thread{history: []turn{user(m.state())}})
	case 1: // a fork
		if th.history[at].role != "assistant" {
			fork := *th
			fork.history = slices.Clone(th.history[:at+1])
			m.threads = append(m.threads, &fork)
		}
	case 2:
		if th.history[at].role == "user" {
			th.history[at].text = m.state()
		}
	case 3, 4:
		if th.history[at].role == "tool" {
			th.history[at].text = "[Old tool result content cleared]"
		}
	case 5:
		if th.history[at].role == "user" {
			th.history = th.history[at:]
		}
	case 6: // compaction
		*th = thread{history: []turn{user("This session goes on from a summary:\n" + m.send(th).text), user(m.state())}}
	case 7: // an answer that the client throws away, to try again
		m.send(th)
	case 8:
		m.restart()
	case 9:
		if m.policy < len(terms) && m.IntN(3) == 0 {
			m.policy++
			m.config.Policy.Always = terms[:m.policy]
			m.reconfigure()
		}
	default:
		m.advance(th)
	}
}

func TestLabelsKeepTheirMeaningWhateverTheClientDoes(t *testing.T) {
	for _, a := range apis {
		for seed := range *seeds {
			t.Run(fmt.Sprint(a.name, seed), func(t *testing.T) {
				t.Parallel()
				m := &machine{desk: newDesk(t), Rand: rand.New(rand.NewPCG(uint64(seed), uint64(len(a.path)))), api: a}
				m.script, m.threads = m.answer, []*thread{{history: []turn{user(m.state())}}}
				for range 100 {
					m.step()
				}
				if m.checked < 20 {
					t.Errorf("only %d values came back", m.checked)
				}
			})
		}
	}
}
