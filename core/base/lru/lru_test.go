package lru

import "testing"

func TestDropsWhatWasUsedLongestAgo(t *testing.T) {
	cache := New[string, int](2 * (1000 + entrySize))
	cache.Put("a", 1, 1000)
	cache.Put("b", 2, 1000)
	cache.Put("b", 3, 1000)
	cache.Get("a")
	cache.Put("c", 4, 1000)
	for key, want := range map[string]int{"a": 1, "b": 0, "c": 4} {
		if got, _ := cache.Get(key); got != want {
			t.Errorf("%s = %d, want %d", key, got, want)
		}
	}
	cache.Put("huge", 5, 1<<20)
	if _, found := cache.Get("huge"); !found || len(cache.entries) != 1 {
		t.Errorf("a value past the budget should stay alone; %d entries", len(cache.entries))
	}
}
