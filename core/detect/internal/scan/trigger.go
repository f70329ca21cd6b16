package scan

// A Rule looks for a value, given a word from start to end that may announce one.
type Rule func(s *Scanner, start, end int)

type trigger struct {
	word string
	rule Rule
}

// Triggers says where rules may start, and which.
type Triggers struct {
	Filter
	buckets [1 << 10][]trigger
}

// bucket hashes three bytes without regard to ASCII case.
func bucket(text string) uint32 {
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | 0x202020) * 0x9e3779b1 >> 22
}

// Add has rule run at each of the words, which are in lower case and at least three bytes long.
func (x *Triggers) Add(rule Rule, words ...string) {
	for _, word := range words {
		x.AddWord(word)
		x.buckets[bucket(word)] = append(x.buckets[bucket(word)], trigger{word, rule})
	}
}

// Run runs the rules whose word stands at i, where at least three bytes are left.
func (x *Triggers) Run(s *Scanner, i int) {
	for _, t := range x.buckets[bucket(s.Text[i:i+3])] {
		// Most words differ in their last byte, which is quicker to test than all.
		if last := len(t.word) - 1; i+last < len(s.Text) && s.Text[i+last]|0x20 != t.word[last]|0x20 {
			continue
		}
		if s.HasFold(i, t.word) {
			t.rule(s, i, i+len(t.word))
		}
	}
}
