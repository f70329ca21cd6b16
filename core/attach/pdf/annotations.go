package pdf

import (
	"cmp"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"tunic/core/attach/layout"
)

// openForm lets PDFium resolve fields, whose names and values may be inherited.
// Nothing is shown or edited, so the callbacks that it insists on do nothing.
func (r *reader) openForm() error {
	form, err := r.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{
		Document: r.document,
		FormFillInfo: structs.FPDF_FORMFILLINFO{
			FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
			FFI_SetCursor:          func(enums.FXCT) {},
			FFI_SetTimer:           func(int, func(int)) int { return 0 },
			FFI_KillTimer:          func(int) {},
			FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
			FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
			FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return 0 },
			FFI_ExecuteNamedAction: func(string) {},
		},
	})
	if err == nil {
		r.form = form.FormHandle
	}
	return err
}

// annotations returns a line for each form field and comment on a page, and for
// each link whose target its text does not show.
func (r *reader) annotations(index int, pageText string) (string, error) {
	count, err := r.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: r.page(index)})
	if err != nil {
		return "", err
	}
	var text layout.Text
	said := map[string]bool{"": true} // a field or a link may have several boxes
	for i := range count.Count {
		got, err := r.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: r.page(index), Index: i})
		if err != nil {
			continue // an empty place in the list
		}
		line := r.describe(got.Annotation, pageText)
		if _, err := r.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation}); err != nil {
			return "", err
		}
		if !said[line] {
			said[line] = true
			text.Add(strings.ReplaceAll(strings.ReplaceAll(line, "\r\n", "\n"), "\r", "\n"), "\n")
		}
		if err := text.Err(); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

// describe returns "" for an annotation with nothing to read. PDFium reports an
// absent entry as an error.
func (r *reader) describe(annotation references.FPDF_ANNOTATION, pageText string) string {
	entry := func(key string) string {
		value, err := r.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: annotation, Key: key})
		if err != nil {
			return ""
		}
		return strings.TrimSpace(value.Value)
	}
	subtype, err := r.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: annotation})
	if err != nil {
		return ""
	}
	switch subtype.Subtype {
	case enums.FPDF_ANNOT_SUBTYPE_POPUP:
		return "" // it repeats its parent
	case enums.FPDF_ANNOT_SUBTYPE_WIDGET:
		name, value := r.field(annotation)
		return "Form field " + cmp.Or(entry("TU"), name, entry("T")) + ": " + cmp.Or(value, entry("V"), "(empty)")
	case enums.FPDF_ANNOT_SUBTYPE_LINK:
		target := r.target(annotation)
		if _, shown, _ := strings.Cut(target, ":"); strings.Contains(pageText, strings.Trim(shown, "/")) {
			return ""
		}
		return "Link: " + target
	}
	comment, author := entry("Contents"), entry("T")
	switch {
	case comment == "":
		return ""
	case author == "":
		return "Comment: " + comment
	}
	return "Comment (author: " + author + "): " + comment
}

func (r *reader) field(annotation references.FPDF_ANNOTATION) (name, value string) {
	if got, err := r.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: r.form, Annotation: annotation}); err == nil {
		name = got.FormFieldName
	}
	if got, err := r.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: r.form, Annotation: annotation}); err == nil {
		value = got.FormFieldValue
	}
	return name, value
}

// target returns a link's address, or "" if it leads within the file.
func (r *reader) target(annotation references.FPDF_ANNOTATION) string {
	link, err := r.FPDFAnnot_GetLink(&requests.FPDFAnnot_GetLink{Annotation: annotation})
	if err != nil {
		return ""
	}
	action, err := r.FPDFLink_GetAction(&requests.FPDFLink_GetAction{Link: link.Link})
	if err != nil || action.Action == nil {
		return ""
	}
	uri, err := r.FPDFAction_GetURIPath(&requests.FPDFAction_GetURIPath{Document: r.document, Action: *action.Action})
	if err != nil || uri.URIPath == nil {
		return ""
	}
	return *uri.URIPath
}
