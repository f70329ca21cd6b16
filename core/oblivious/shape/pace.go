package shape

const (
	// maxRate bounds the steady bytes of one tick, and so the filler after a fast stretch.
	maxRate = 256 << 10
	// calmTicks is how long a lower rate must have been enough before it is used.
	calmTicks = 20
	// minSlack is the backlog that even the smallest cells put up with.
	minSlack = 1 << 10
	// openingTicks is how many ticks are larger at first, so that the events
	// that open an answer do not hold up its first token.
	openingTicks = 2
	// Events too small to show in a burst's size would still show their timing.
	// So a stream has only a few bursts for them, and then raises its rate.
	smallBursts, ticksPerSmallBurst = 3, 100
)

// burst returns the size at which a backlog leaves at once. It is as coarse as
// an unstreamed answer.
func (c Cells) burst(backlog int) int { return roundUp(Padded(backlog), c.Size) }

// opening returns the size of the head, or of a tick, at the start of a stream.
func (c Cells) opening(size int) int { return roundUp(roundUp(max(size, 1), minSlack), c.Size) }

// pace decides how many bytes leave in each tick.
type pace struct {
	cells Cells
	rate  int // a cell times a power of two
	ticks int
	calm  int // ticks in a row in which half the rate would have done
	spent int // on small bursts, in ticks
}

func newPace(cells Cells) *pace { return &pace{cells: cells, rate: cells.Size} }

// slack is the backlog that the rate clears soon enough. One within it changes
// nothing, so that a short run of quick tokens does not show.
func (p *pace) slack() int { return max(2*p.rate, minSlack) }

// next returns the bytes for this tick, given the largest event that is new in the backlog.
func (p *pace) next(backlog, largest int) int {
	p.ticks++
	p.spent = max(p.spent-1, 0)
	if p.ticks <= openingTicks && backlog <= 2*minSlack {
		return p.cells.opening(0)
	}
	// One large event says nothing about the pace of those that follow.
	if largest > p.slack() && (largest > minStep || p.takeSmallBurst()) {
		return p.cells.burst(backlog)
	}
	for backlog > p.slack() && 2*p.rate <= maxRate {
		p.rate *= 2
	}
	if p.calm++; backlog > p.rate/2 {
		p.calm = 0
	}
	if p.calm >= calmTicks && p.rate > p.cells.Size {
		p.rate, p.calm = p.rate/2, 0
	}
	return p.rate
}

func (p *pace) takeSmallBurst() bool {
	if p.spent > (smallBursts-1)*ticksPerSmallBurst {
		return false
	}
	p.spent += ticksPerSmallBurst
	return true
}
