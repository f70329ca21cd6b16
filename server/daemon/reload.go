package daemon

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"tunic/server/admit"
	"tunic/server/config"
)

const (
	// pollEvery bounds how long a revoked key goes on working.
	pollEvery = 250 * time.Millisecond
	// settle is how long a file must have been left alone. An editor that saves
	// in place shows half a file first, which could be valid and lack every key.
	settle = 50 * time.Millisecond
)

// fileVersions tells whether files have changed. A missing file has a nil entry.
type fileVersions map[string]os.FileInfo

func statFiles(paths ...string) fileVersions {
	s := fileVersions{}
	for _, path := range paths {
		s[path], _ = os.Stat(path)
	}
	return s
}

func (s fileVersions) current() fileVersions { return statFiles(slices.Collect(maps.Keys(s))...) }

func (s fileVersions) changed() bool {
	for path, old := range s {
		now, _ := os.Stat(path)
		if (old == nil) != (now == nil) {
			return true
		}
		if old != nil && (!os.SameFile(old, now) || old.Size() != now.Size() || old.Mode() != now.Mode() || !old.ModTime().Equal(now.ModTime())) {
			return true
		}
	}
	return false
}

func (d *Daemon) watch(ctx context.Context) {
	for tick := time.Tick(pollEvery); ; {
		select {
		case <-tick:
			d.reloading.Lock()
			// A file that could not be opened, say for want of descriptors, may
			// hold a revocation, and may open now though it has not changed.
			if _, unread := errors.AsType[*fs.PathError](d.refused); unread || d.watched.changed() {
				d.reload()
			}
			d.reloading.Unlock()
		case <-ctx.Done():
			return
		}
	}
}

func (d *Daemon) reloadIfChanged() {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	if d.watched.changed() {
		d.reload()
	}
}

// Reload reads the file again, and keeps the old settings if the new are bad.
func (d *Daemon) Reload() {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	d.refused = nil // so that the verdict is logged again
	d.reload()
}

func (d *Daemon) reload() {
	before := d.watched.current()
	file, err := config.Load(d.role, d.path)
	time.Sleep(settle)
	// A file that was replaced in one step was whole when it was read.
	if now, _ := os.Stat(d.path); before.changed() && os.SameFile(before[d.path], now) {
		return // the next poll comes back to it
	}
	if !d.watched.changed() && err != nil && d.refused != nil && err.Error() == d.refused.Error() {
		return
	}
	d.watched = before
	if err == nil {
		err = d.apply(file)
	}
	if d.metrics != nil {
		d.metrics.reloaded(err == nil)
	}
	if d.refused = err; err != nil {
		d.logger.Error("the new configuration is refused; the old one stays", "cause", err)
		d.revokeAnyway()
		return
	}
	d.logger.Info("reloaded the configuration", "invited", len(file.Callers()))
	if fixed := needRestart(d.started, file); len(fixed) > 0 {
		d.logger.Warn("these settings change only at a restart", "settings", fixed)
	}
}

func (d *Daemon) apply(file config.File) error {
	common := file.Common()
	certificate, err := common.Certificate()
	if err != nil {
		return err
	}
	if d.current != nil && (certificate == nil) != (d.certificate.Load() == nil) {
		certificate = d.certificate.Load() // a listener starts or stops TLS only at a restart
	}
	if err := d.service.apply(file); err != nil {
		return err
	}
	if common.TLS.Cert != "" {
		watched := statFiles(common.Resolve(common.TLS.Cert), common.Resolve(common.TLS.Key))
		maps.Copy(watched, d.watched)
		d.watched = watched
	}
	d.certificate.Store(certificate)
	d.level.Set(common.LogLevel)
	d.callers.Replace(file.Callers())
	d.current = file
	return nil
}

// revokeAnyway serves a file that is good but for a variable or a certificate that
// this process lacks. `revoke` takes such a file, and has told the operator that the key is gone.
func (d *Daemon) revokeAnyway() {
	file, err := config.Inspect(d.role, d.path)
	if err != nil {
		return
	}
	listed := map[string]admit.Tenant{}
	for _, caller := range file.Callers() {
		listed[caller.Name] = caller
	}
	var kept []admit.Tenant
	for _, caller := range d.callers.All() {
		switch now, ok := listed[caller.Name]; {
		case !ok:
		case now.Hash == caller.Hash, now.Hash.IsZero(): // zero if the key is in the missing variable
			kept = append(kept, caller)
		case now.Previous == caller.Hash:
			caller.Hash, caller.Expires, caller.Previous, caller.PreviousExpires = now.Hash, now.Expires, now.Previous, now.PreviousExpires
			kept = append(kept, caller)
		}
	}
	d.callers.Replace(kept)
}

func needRestart(started, next config.File) (keys []string) {
	a, b := started.Common(), next.Common()
	differs := map[string]bool{
		"listen": a.Listen != b.Listen, "tls": (a.TLS.Cert == "") != (b.TLS.Cert == ""),
		"redis": a.Redis != b.Redis, "metrics": a.Metrics != b.Metrics, "audit": a.Audit != b.Audit,
	}
	if a, ok := started.(*config.Exit); ok {
		b := next.(*config.Exit)
		differs["identity"], differs["rotation"] = a.Identity.ExitKey() != b.Identity.ExitKey(), a.Rotation != b.Rotation
		differs["suite"], differs["cells"] = a.Suite != b.Suite, a.Cells.Shape() != b.Cells.Shape()
		differs["splice_mib"] = a.SpliceMemory() != b.SpliceMemory()
	}
	maps.DeleteFunc(differs, func(_ string, changed bool) bool { return !changed })
	return slices.Sorted(maps.Keys(differs))
}
