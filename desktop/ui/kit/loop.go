package kit

// Loop runs a function on the UI goroutine, later. In the app it is fyne.Do.
type Loop func(func())

// Background runs work off the UI goroutine, so that the window never
// freezes, and hands its result to done on it.
func Background[T any](loop Loop, work func() T, done func(T)) {
	go func() {
		result := work()
		loop(func() { done(result) })
	}()
}

// Latest runs background work of which only the newest matters, such as a
// search for each key typed. At most one runs at a time, and what is asked
// meanwhile replaces what was waiting.
type Latest struct {
	Loop    Loop
	running bool
	waiting func() (done func())
}

// Run has work done off the UI goroutine, and the function that it returns on it.
func (l *Latest) Run(work func() (done func())) {
	if l.running {
		l.waiting = work
		return
	}
	l.running = true
	Background(l.Loop, work, func(done func()) {
		next := l.waiting
		l.running, l.waiting = false, nil
		if next != nil {
			l.Run(next)
		}
		done()
	})
}
