package cache

import (
	"fmt"
	"testing"
)

func TestCacheIsBoundedAndKeepsWhatIsInUse(t *testing.T) {
	c := Cache[int]{Budget: 100 * slotSize}
	used := Key{}.With("", "used")
	c.Put(used, 7, 0)
	for i := range 10_000 {
		c.Put(Key{}.With("", fmt.Sprint(i)), i, 0)
		if got, _ := c.Get(used); got != 7 || len(c.young)+len(c.old) > 200 {
			t.Fatalf("after %d: got %d, holding %d", i, got, len(c.young)+len(c.old))
		}
	}
}
