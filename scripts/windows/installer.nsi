; Installs the station for one user, so it needs no administrator. installer.py gives the names in capitals.
;
; The club's data is in %LOCALAPPDATA%\bridge-station, and nothing here touches it.

Target amd64-unicode
!ifdef COMPRESS
  SetCompressor /SOLID lzma
!else
  SetCompress off
!endif

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define NAME "Bridge station"
!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\bridge-station"
!define PYTHON "$INSTDIR\python\python.exe"
!define PYTHONW "$INSTDIR\python\pythonw.exe"
!define ICON "$INSTDIR\station.ico"

Name "${NAME}"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
InstallDirRegKey HKCU "${KEY}" InstallLocation
RequestExecutionLevel user
ManifestDPIAware true
BrandingText "${NAME} ${VERSION}"
AllowSkipFiles off

!define MUI_ICON "${FILES}/station.ico"
!define MUI_UNICON "${FILES}/station.ico"
!define MUI_WELCOMEPAGE_TEXT "This puts the station on this computer, with a shortcut on the desktop. It needs no internet.$\n$\nIf the station is here already, it is brought up to date, and the club's sessions and settings are kept.$\n$\n$_CLICK"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "The station is ready"
!define MUI_FINISHPAGE_TEXT "To open it, double-click ${NAME} on the desktop. It opens in your web browser."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open the station now"
!define MUI_FINISHPAGE_RUN_FUNCTION OpenStation
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. The club's sessions, backups and settings are kept, in $LOCALAPPDATA\bridge-station."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; NSIS needs the uninstaller to have its own copy of each function.
!macro SharedFunctions un
  ; Sets $0 to 1 if the program is running, in which case Windows will not open it for writing.
  Function ${un}FindRunning
    StrCpy $0 0
    !insertmacro NoteIfRunning "${PYTHON}"
    !insertmacro NoteIfRunning "${PYTHONW}"
  FunctionEnd

  ; Stops the station as Quit does. If it will not stop, gives up before anything has been changed.
  Function ${un}StopStation
    Call ${un}FindRunning
    ${If} $0 = 1
      ${If} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONEXCLAMATION "The station is running, and has to be stopped first. Nothing is lost, but no result can come in until it is opened again.$\n$\nStop it now?" /SD IDOK IDCANCEL`
        SetErrorLevel 1
        Quit
      ${EndIf}
      DetailPrint "Stopping the station"
    ${EndIf}
    ${DoWhile} $0 = 1
      nsExec::Exec '"${PYTHON}" -m station quit'
      Pop $0
      ${For} $1 1 40
        Call ${un}FindRunning
        ${IfThen} $0 = 0 ${|} Return ${|}
        Sleep 250
      ${Next}
      ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Part of the station is still running. Choose Quit in each of its consoles, the demonstration's too, and then press Retry." /SD IDCANCEL IDCANCEL`
        SetErrorLevel 2
        Quit
      ${EndIf}
    ${Loop}
  FunctionEnd

  ; Removes only what an installer has put here, since the folder may have been chosen with /D.
  Function ${un}RemoveProgram
    ${If} ${FileExists} "$INSTDIR\uninstall.exe"
      RMDir /r "$INSTDIR\python"
      RMDir /r "$INSTDIR\licences"
    ${EndIf}
  FunctionEnd
!macroend

!macro NoteIfRunning program
  ${If} ${FileExists} "${program}"
    ClearErrors
    FileOpen $2 "${program}" a
    ${If} ${Errors}
      StrCpy $0 1
    ${Else}
      FileClose $2
    ${EndIf}
  ${EndIf}
!macroend

!insertmacro SharedFunctions ""
!insertmacro SharedFunctions "un."

Function .onInit
  ${IfNot} ${AtLeastWin10}
    MessageBox MB_ICONSTOP "The station needs Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function OpenStation
  Exec '"${PYTHONW}" -m station open'
FunctionEnd

Section
  Call StopStation
  Call RemoveProgram
  SetOutPath "$INSTDIR"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  File /r "${FILES}/*"

  ; Shortcuts start in this folder. In the program's own, a browser that they open would hold it.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$DESKTOP\${NAME}.lnk" "${PYTHONW}" "-m station open" "${ICON}"
  CreateDirectory "$SMPROGRAMS\${NAME}"
  CreateShortcut "$SMPROGRAMS\${NAME}\${NAME}.lnk" "${PYTHONW}" "-m station open" "${ICON}"
  CreateShortcut "$SMPROGRAMS\${NAME}\${NAME} demonstration.lnk" "${PYTHON}" "-m station demo" "${ICON}"
  CreateShortcut "$SMPROGRAMS\${NAME}\${NAME} commands.lnk" "$INSTDIR\commands.cmd"

  WriteRegStr HKCU "${KEY}" DisplayName "${NAME}"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1

  ; Loading it once also compiles it, so that the first click is as quick as any other.
  DetailPrint "Checking that the station starts"
  nsExec::ExecToLog '"${PYTHON}" -c "import station.cli.app, station.web.server, drivers.readers.reader"'
  Pop $0
  ${If} $0 != 0
    SetDetailsView show
    Abort "The station is installed, but does not start. A virus scanner may have removed part of it."
  ${EndIf}
SectionEnd

Section Uninstall
  Call un.StopStation
  Call un.RemoveProgram
  Delete "$INSTDIR\commands.cmd"
  Delete "$INSTDIR\station.cmd"
  Delete "${ICON}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$DESKTOP\${NAME}.lnk"
  Delete "$SMPROGRAMS\${NAME}\${NAME}*.lnk"
  RMDir "$SMPROGRAMS\${NAME}"
  DeleteRegKey HKCU "${KEY}"
SectionEnd
