; Installs Tunic for one user, with no administrator's rights. build.sh defines
; VERSION, NUMBERS, FILES and OUTPUT.
Target amd64-unicode
Name Tunic
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Tunic"
SetCompressor /SOLID lzma
BrandingText "Tunic ${VERSION}"

VIProductVersion "${NUMBERS}"
VIAddVersionKey ProductName Tunic
VIAddVersionKey ProductVersion "${VERSION}"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey FileDescription "Tunic installer"
VIAddVersionKey LegalCopyright "Apache License 2.0"

!include LogicLib.nsh
!include MUI2.nsh
!include WordFunc.nsh

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tunic"
!define MUI_ICON "${FILES}/tunic.ico"
!define MUI_UNICON "${FILES}/tunic.ico"
!define MUI_WELCOMEPAGE_TEXT "This installs Tunic for you alone, and adds the tunic command to your PATH.$\r$\n$\r$\nIt needs no administrator."
!define MUI_FINISHPAGE_RUN "$INSTDIR\tunic-desktop.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "Tunic will be removed. Your settings, and your keys in Credential Manager, stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program's file cannot be opened for writing. Ending it here would cut its requests off.
!macro RequireStopped PROGRAM
	${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
		ClearErrors
		FileOpen $0 "$INSTDIR\${PROGRAM}" a
		${IfNot} ${Errors}
			FileClose $0
			${Break}
		${EndIf}
		${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "${PROGRAM} is running. Quit it, and then choose Retry." /SD IDCANCEL IDCANCEL`
			SetErrorLevel 2
			Abort "${PROGRAM} is running."
		${EndIf}
	${Loop}
!macroend

; Adds (+) or removes (-) the folder. NSIS reads a long value as empty and cuts a
; long string short, so a PATH that would not fit is left alone.
!macro EditPath SIGN
	ClearErrors
	ReadRegStr $0 HKCU Environment Path
	StrLen $1 "$0;$INSTDIR;;"
	${If} ${Errors}
		StrCpy $2 0
		${Do}
			EnumRegValue $3 HKCU Environment $2
			${IfThen} $3 == Path ${|} StrCpy $1 ${NSIS_MAX_STRLEN} ${|}
			IntOp $2 $2 + 1
		${LoopUntil} $3 == ""
	${EndIf}
	IntOp $1 $1 + 1
	${If} $1 >= ${NSIS_MAX_STRLEN}
		MessageBox MB_OK "Your PATH is too long to edit safely, and is unchanged. The tunic command's folder is $INSTDIR." /SD IDOK
	${Else}
		${WordAdd} $0 ";" "${SIGN}$INSTDIR" $0
		${If} $0 == ""
			DeleteRegValue HKCU Environment Path
		${Else}
			WriteRegExpandStr HKCU Environment Path $0
		${EndIf}
		SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 STR:Environment /TIMEOUT=2000
	${EndIf}
!macroend

Section
	!insertmacro RequireStopped tunic-desktop.exe
	!insertmacro RequireStopped tunic.exe
	SetOutPath $INSTDIR
	File "${FILES}/tunic-desktop.exe" "${FILES}/tunic.exe" "${FILES}/LICENSE.txt" "${FILES}/NOTICES.txt"
	WriteUninstaller "$INSTDIR\uninstall.exe"
	CreateShortcut "$SMPROGRAMS\Tunic.lnk" "$INSTDIR\tunic-desktop.exe"
	!insertmacro EditPath +

	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Tunic
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
	WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\tunic-desktop.exe"
	WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation $INSTDIR
	WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
	WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
	SectionGetSize 0 $0
	WriteRegDWORD HKCU "${UNINSTALL_KEY}" EstimatedSize $0
SectionEnd

Section Uninstall
	!insertmacro RequireStopped tunic-desktop.exe
	!insertmacro RequireStopped tunic.exe
	!insertmacro EditPath -
	; The app writes this value when it is told to start at login.
	DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" Tunic
	DeleteRegKey HKCU "${UNINSTALL_KEY}"
	Delete "$SMPROGRAMS\Tunic.lnk"
	Delete "$INSTDIR\tunic-desktop.exe"
	Delete "$INSTDIR\tunic.exe"
	Delete "$INSTDIR\LICENSE.txt"
	Delete "$INSTDIR\NOTICES.txt"
	Delete "$INSTDIR\uninstall.exe"
	RMDir $INSTDIR
SectionEnd
