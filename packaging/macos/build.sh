#!/bin/sh
# Writes a disk image with the universal Tunic.app to dist/. It runs on a Mac
# that has Xcode's command line tools.
#
#   MACOS_SIGN_IDENTITY    a "Developer ID Application" identity; without it the app is signed ad hoc
#   MACOS_NOTARY_PROFILE   a profile from `xcrun notarytool store-credentials`; without it nothing is notarised
set -eu
. packaging/common.sh
[ "$(uname)" = Darwin ] || fail "the Mac app needs Apple's SDK, so it builds only on a Mac"
identity=${MACOS_SIGN_IDENTITY:--}
notary=${MACOS_NOTARY_PROFILE-}
[ -z "$notary" ] || [ "$identity" != - ] || fail "notarising needs MACOS_SIGN_IDENTITY too"
app_id=$(sed -n 's/^const AppID = "\(.*\)"/\1/p' desktop/ui/host/*.go)
[ -n "$app_id" ] || fail "desktop/ui/host names no AppID"
mkdir -p dist

# The oldest system that Go supports. In the flags, because Go's build cache ignores MACOSX_DEPLOYMENT_TARGET.
oldest=12.0
export CGO_CFLAGS="-O2 -mmacosx-version-min=$oldest" CGO_LDFLAGS="-mmacosx-version-min=$oldest"
for arch in amd64 arm64; do
	release_build darwin $arch 0 "$work/$arch" '' ./desktop/cmd/tunic
	release_build darwin $arch 1 "$work/$arch" '' $app_package
done

app=$work/image/Tunic.app
mkdir -p "$app/Contents/MacOS" "$work/tunic.iconset"
for program in tunic tunic-desktop; do
	lipo -create -output "$app/Contents/MacOS/$program" "$work/amd64/$program" "$work/arm64/$program"
done
put_licences "$app/Contents/Resources" darwin arm64 ./desktop/cmd/tunic $app_package
for size in 16 32 128 256; do
	sips -z $size $size assets/tunic.png --out "$work/tunic.iconset/icon_${size}x$size.png" >/dev/null
	sips -z $((size * 2)) $((size * 2)) assets/tunic.png --out "$work/tunic.iconset/icon_${size}x$size@2x.png" >/dev/null
done
cp assets/tunic.png "$work/tunic.iconset/icon_512x512.png"
iconutil --convert icns --output "$app/Contents/Resources/tunic.icns" "$work/tunic.iconset"
sed "s/@ID@/$app_id/; s/@VERSION@/${version%%-*}/; s/@OLDEST@/$oldest/" packaging/macos/Info.plist >"$app/Contents/Info.plist"
plutil -lint "$app/Contents/Info.plist"

sign() {
	[ "$identity" = - ] || set -- --timestamp "$@"
	codesign --force --sign "$identity" "$@"
}

# notarise UPLOAD TARGET. Stapling fails unless Apple accepted the upload.
notarise() {
	xcrun notarytool submit "$1" --keychain-profile "$notary" --wait
	xcrun stapler staple "$2"
}

sign --options runtime --entitlements packaging/macos/entitlements.plist --identifier "$app_id.cli" "$app/Contents/MacOS/tunic"
sign --options runtime --entitlements packaging/macos/entitlements.plist "$app"
codesign --verify --deep --strict "$app"
if [ -n "$notary" ]; then
	# The app gets a ticket of its own, so that it opens offline once copied out of the image.
	ditto -c -k --keepParent "$app" "$work/Tunic.zip"
	notarise "$work/Tunic.zip" "$app"
fi

image=dist/tunic-desktop_${version}_darwin_universal.dmg
ln -s /Applications "$work/image/Applications"
hdiutil create -volname Tunic -srcfolder "$work/image" -fs HFS+ -format UDZO -ov "$image"
[ "$identity" = - ] || sign "$image"
[ -z "$notary" ] || notarise "$image" "$image"
