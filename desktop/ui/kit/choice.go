package kit

// Choice is a set of buttons of which one is chosen: tabs, a side menu or a
// segmented control.
type Choice struct {
	*Box
	Buttons []*Button
	Chosen  int

	chosenLook look
}

func newChoice(box *Box, chosenLook look, labels []string, chosen int, changed func(int)) *Choice {
	c := &Choice{Box: box, chosenLook: chosenLook}
	for i, label := range labels {
		button := NewButton(label, func() {
			c.Choose(i)
			changed(i)
		})
		c.Buttons = append(c.Buttons, button)
		box.Add(button)
	}
	c.Choose(chosen)
	return c
}

var tabLook = look{Ink, Well, Well, ""}

// NewTabs returns a row of tabs. Put its Box on the page.
func NewTabs(labels []string, chosen int, changed func(int)) *Choice {
	return newChoice(Row(2), tabLook, labels, chosen, changed)
}

// NewMenu returns a column of tabs.
func NewMenu(labels []string, chosen int, changed func(int)) *Choice {
	return newChoice(Column(2), tabLook, labels, chosen, changed)
}

// NewSegments returns a control for one setting with a few values.
func NewSegments(labels []string, chosen int, changed func(int)) *Choice {
	c := newChoice(Row(0).Pad(2, 2).On(Well, radius+1), plainLook, labels, chosen, changed)
	for _, button := range c.Buttons {
		button.frame.Pad(10, 2)
	}
	return c
}

// Choose marks a button as chosen, or none for -1, without reporting a change.
func (c *Choice) Choose(index int) {
	c.Chosen = index
	for i, button := range c.Buttons {
		look := quietLook
		if i == index {
			look = c.chosenLook
		}
		if button.look != look {
			button.look = look
			button.Refresh()
		}
	}
}

// NewSwitch returns a control for a setting that is on or off.
func NewSwitch(changed func(on bool)) *Choice {
	return NewSegments([]string{"On", "Off"}, -1, func(i int) { changed(i == 0) })
}

// Turn shows a switch as on or off, without reporting a change.
func (c *Choice) Turn(on bool) {
	if on {
		c.Choose(0)
	} else {
		c.Choose(1)
	}
}
