package traces

import (
	"errors"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"tunic/desktop/trace"
	"tunic/desktop/ui/kit"
)

// export offers a trace without its values, to copy or to save.
func export(options Options, t trace.Trace) {
	const failed = "The trace was not exported"
	over := options.Window.Canvas()
	var exported []byte
	save := func() {
		picker := dialog.NewFileSave(func(file fyne.URIWriteCloser, err error) {
			if file != nil {
				// Fyne makes the file for all to read.
				if err = os.Chmod(file.URI().Path(), 0o600); err == nil {
					_, err = file.Write(exported)
				}
				err = errors.Join(err, file.Close())
			}
			kit.Report(over, failed, err)
		}, options.Window)
		picker.SetFileName("tunic-trace-" + t.Started.Format("20060102-150405") + ".json")
		picker.Show()
		picker.Resize(fyne.NewSize(760, 500))
		if name := over.Focused(); name != nil {
			picker.SetOnClosed(name.FocusLost) // or its cursor blinks on unseen, and redraws the window for ever
		}
	}
	kit.Background(options.Loop, func() (err error) {
		exported, err = t.Export(options.Control.Policy())
		return err
	}, func(err error) {
		if err != nil {
			kit.Report(over, failed, err)
			return
		}
		kit.Dialog(over, "Export this trace",
			kit.Note("Every value that Tunic found is left out. The rest of the prompt and the answer is in it, so read it before you share it."),
			kit.NewButton("Cancel", nil),
			kit.NewButton("Copy", func() { fyne.CurrentApp().Clipboard().SetContent(string(exported)) }),
			kit.NewButton("Save…", save).Primary())
	})
}
