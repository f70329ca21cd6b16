package settings

import (
	"strings"

	"fyne.io/fyne/v2"

	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

// lockNotice says, on each page, that the computer's policy holds some settings.
func (s *Screen) lockNotice() *kit.Box {
	notice := kit.Column(0)
	s.bind(func(now snapshot) {
		if notice.Hidden = !now.floor.IsSet(); notice.Hidden {
			return
		}
		lines := kit.Column(2, kit.Body("Locked by this computer's administrator").Bold()).Grow(1)
		var locks []string
		for _, lock := range now.floor.Locks() {
			locks = append(locks, strings.TrimPrefix(lock.Key, "policy.")+": "+lock.Rule)
		}
		lines.Add(kit.Small(strings.Join(locks, "; ") + ". Set in " + profile.FloorPath).Wrap())
		notice.Set(kit.Row(10, kit.NewIcon(kit.Lock, kit.Muted), lines).Card().Pad(14, 10))
	})
	return notice
}

// removeUnlessLocked is the control beside a term or a pattern.
func removeUnlessLocked(locked bool, remove func()) fyne.CanvasObject {
	if locked {
		return kit.Chip("Locked", kit.Muted)
	}
	return removeButton(remove)
}
