package settings

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tunic/core/attach/picture"
	"tunic/core/privacy"
	"tunic/desktop/control"
	"tunic/desktop/profile"
	"tunic/desktop/ui/kit"
)

// option is one value of a setting.
type option[T comparable] struct {
	label string
	value T
}

// setting is how a control reads and changes one.
type setting[T comparable] struct {
	get    func(snapshot) T
	set    func(*profile.Settings, T)
	allows func(snapshot, T) bool // by the floor; nil allows all
}

func segments[T comparable](s *Screen, it setting[T], options ...option[T]) *kit.Box {
	var labels []string
	for _, o := range options {
		labels = append(labels, o.label)
	}
	choice := kit.NewSegments(labels, -1, func(i int) {
		s.edit(func(settings *profile.Settings) { it.set(settings, options[i].value) }, nil)
	})
	s.bind(func(now snapshot) {
		choice.Choose(slices.IndexFunc(options, func(o option[T]) bool { return o.value == it.get(now) }))
		for i, o := range options {
			choice.Buttons[i].SetEnabled(i == choice.Chosen || it.allows == nil || it.allows(now, o.value))
		}
	})
	return choice.Box
}

func (s *Screen) onOff(it setting[bool]) *kit.Box {
	return segments(s, it, option[bool]{"On", true}, option[bool]{"Off", false})
}

// unlessTrue writes nothing for a setting that is on by default.
func unlessTrue(on bool) *bool {
	if on {
		return nil
	}
	return &on
}

func (s *Screen) policyPage() *kit.Box {
	gaps := kit.Column(0)
	s.bind(func(now snapshot) {
		gaps.Set()
		if open := control.Unhidden(now.Policy); open != "" {
			gaps.Set(kit.Notice(kit.Alert, kit.Warn, "Not hidden: "+open+".", "You chose that under Categories, or under Files and pictures."))
		}
	})
	strict := segments(s, setting[bool]{
		get:    func(now snapshot) bool { return now.Policy.Strict },
		set:    func(to *profile.Settings, on bool) { to.Policy.Strict = on },
		allows: func(now snapshot, _ bool) bool { return !now.floor.Policy.Strict },
	}, option[bool]{"Standard", false}, option[bool]{"Strict", true})
	review := s.onOff(setting[bool]{
		get: func(now snapshot) bool { return now.Review },
		set: func(to *profile.Settings, on bool) { to.Review = on },
	})
	return kit.Column(18, gaps,
		kit.Rows(
			kit.Setting("How much to hide", "Standard hides names, contact details, numbers and secrets, and suits code. "+
				"Strict is for documents about people: it adds organisations, places, dates and public figures.", strict),
			kit.Setting("Review before sending", "Holds each new message of yours until you have seen what would leave.", review),
			s.attachmentsRow()),
		kit.Section("Labels", "", kit.Rows(s.labelRows()...)),
		kit.Section("Agents", "", kit.Rows(s.agentRows()...)),
	)
}

func (s *Screen) attachmentsRow() fyne.CanvasObject {
	help := "Inspect reads and redacts each, and leaves out what it cannot read. Pass sends them unread. " + picture.Caveat
	if !picture.Installed() {
		help += " Pictures need tesseract. " + strings.ReplaceAll(picture.InstallHint(), "`", "")
	}
	type choice = option[privacy.Attachments]
	return kit.Setting("Files and pictures", help,
		segments(s, setting[privacy.Attachments]{
			get: func(now snapshot) privacy.Attachments { return cmp.Or(now.Policy.Attachments, privacy.InspectFiles) },
			set: func(to *profile.Settings, a privacy.Attachments) { to.Policy.Attachments = a },
			allows: func(now snapshot, a privacy.Attachments) bool {
				return now.floor.AllowsAttachments(a)
			},
		}, choice{"Pass", privacy.PassFiles}, choice{"Inspect", privacy.InspectFiles}, choice{"Block", privacy.BlockFiles}))
}

func (s *Screen) labelRows() []fyne.CanvasObject {
	mode := segments(s, setting[privacy.Mode]{
		get:    func(now snapshot) privacy.Mode { return now.Policy.Mode },
		set:    func(to *profile.Settings, mode privacy.Mode) { to.Policy.Mode = mode },
		allows: func(now snapshot, _ privacy.Mode) bool { return now.floor.Policy.Mode == "" },
	}, option[privacy.Mode]{"Label", privacy.Label}, option[privacy.Mode]{"Mask", privacy.Mask})
	restore := s.onOff(setting[bool]{
		get:    func(now snapshot) bool { return now.Policy.Restore },
		set:    func(to *profile.Settings, on bool) { to.Policy.Restore = on },
		allows: func(now snapshot, _ bool) bool { return now.floor.Policy.Restore == nil },
	})
	note := s.onOff(setting[bool]{
		get: func(now snapshot) bool { return now.Policy.Note == nil || *now.Policy.Note },
		set: func(to *profile.Settings, on bool) { to.Policy.Note = unlessTrue(on) },
	})
	return []fyne.CanvasObject{
		kit.Setting("Replace values with", "A label such as [EMAIL_1] can be restored. A mask such as 138****5678 cannot.", mode),
		kit.Setting("Restore values in answers", "Your tool gets the real value wherever the model wrote its label.", restore),
		kit.Setting("Tell the model about labels", "A short note asks it to copy them exactly.", note),
	}
}

func (s *Screen) agentRows() []fyne.CanvasObject {
	type way = option[privacy.SecretsInCalls]
	secrets := segments(s, setting[privacy.SecretsInCalls]{
		get: func(now snapshot) privacy.SecretsInCalls { return now.Policy.SecretsFor("") },
		set: func(to *profile.Settings, way privacy.SecretsInCalls) { to.Policy.SecretsInCalls = way },
		allows: func(now snapshot, way privacy.SecretsInCalls) bool {
			return slices.Index(privacy.SecretsChoices(), way) >= slices.Index(privacy.SecretsChoices(), now.floor.Policy.SecretsInCalls)
		},
	}, way{"Allow", privacy.AllowSecrets}, way{"Ask", privacy.AskForSecrets}, way{"Withhold", privacy.WithholdSecrets})
	type action = option[privacy.Action]
	injection := segments(s, setting[privacy.Action]{
		get:    func(now snapshot) privacy.Action { return now.Policy.OnInjection() },
		set:    func(to *profile.Settings, a privacy.Action) { to.Policy.Injection = a },
		allows: func(now snapshot, a privacy.Action) bool { return profile.Allows(now.floor.Policy.Injection, a) },
	}, action{"Block", privacy.Block}, action{"Alert", privacy.Alert}, action{"Off", privacy.Off})
	return []fyne.CanvasObject{
		kit.Setting("Secrets in tool calls", "When the model puts a secret into a command, or a tool that may send it on.", secrets),
		s.typed("Trusted tools", "These always get secrets. Give whole names, with commas between.", 170,
			func(now snapshot) string { return strings.Join(now.Policy.TrustedTools, ", ") },
			func(text string) (func(*profile.Settings), error) {
				return func(to *profile.Settings) {
					to.Policy.TrustedTools = strings.Fields(strings.ReplaceAll(text, ",", " "))
				}, nil
			}),
		kit.Setting("Injection signals", "Text in a tool's result or a file that gives the model orders.", injection),
	}
}
