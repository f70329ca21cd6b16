package main

// centres are the middles of clusters of vectors, at unit length.
type centres []vector

func (c centres) nearest(v *vector) (best int) {
	highest := float32(-1)
	for i := range c {
		if similarity := c[i].dot(v); similarity > highest {
			best, highest = i, similarity
		}
	}
	return best
}

// cluster runs k-means on the most frequent words.
func cluster(words []*word, k int) centres {
	const sample, rounds = 24_000, 6
	c := make(centres, k)
	for i := range c {
		c[i] = *words[i*i*sample/(k*k)+i].usual // more of them among the frequent words, which make up most context
	}
	for range rounds {
		sums := make(centres, k)
		for _, w := range words[:sample] {
			sums[c.nearest(w.usual)].add(w.usual, 1)
		}
		for i := range sums {
			sums[i].normalise()
		}
		c = sums
	}
	return c
}
