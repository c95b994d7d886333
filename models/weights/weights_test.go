package weights

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var arrays = map[string]Array{"a": {"F32", []int{1, 2}, []byte("12345678")}, "b": {"F16", []int{1}, []byte("xy")}}

func TestAFolderReadsBackOrSaysWhyNot(t *testing.T) {
	for name, c := range map[string]struct{ file, old, new, want string }{
		"whole":        {ManifestFile, "", "", ""},
		"damaged":      {TensorFile, "xy", "xz", "is damaged"},
		"later format": {ManifestFile, `"format": 1`, `"format": 2`, "upgrade factmill"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := Write(dir, Manifest{}, arrays); err != nil {
				t.Fatal(err)
			}
			path := filepath.Join(dir, c.file)
			data, _ := os.ReadFile(path)
			if err := os.WriteFile(path, bytes.Replace(data, []byte(c.old), []byte(c.new), 1), 0o644); err != nil {
				t.Fatal(err)
			}
			manifest, file, err := Read(dir)
			if c.want != "" {
				if err == nil || !strings.Contains(err.Error(), c.want) {
					t.Fatalf("got %v, want an error with %q", err, c.want)
				}
				return
			}
			if err != nil || !strings.HasPrefix(manifest.Version, "custom-") {
				t.Fatalf("version %q, error %v", manifest.Version, err)
			}
			for name, want := range arrays {
				if got, err := file.Read(name); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s is %v, %v", name, got, err)
				}
			}
		})
	}
}

func FuzzOpenFile(f *testing.F) {
	whole, err := Encode(arrays, map[string]string{"k": "v"})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(whole)
	f.Add(whole[:len(whole)-1])
	f.Add([]byte("\xff\xff\xff\xff\xff\xff\xff\x7f{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := OpenFile(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		for _, name := range file.Names() {
			if array, err := file.Read(name); err != nil || !bytes.Contains(data, array.Data) {
				t.Fatalf("the header was accepted, and %q gives %v", name, err)
			}
		}
	})
}

func TestAUsersFolderNamedLargeComesBeforeTheShippedModel(t *testing.T) {
	t.Chdir(t.TempDir())
	if !IsShipped(Large) || !IsShipped("") || IsShipped("./"+Large) {
		t.Error("only the empty name and the bare word name shipped weights")
	}
	if err := Write(Large, Manifest{Version: "mine"}, arrays); err != nil {
		t.Fatal(err)
	}
	if manifest, _, err := Read(Large); err != nil || manifest.Version != "mine" {
		t.Errorf("read %q, with error %v", manifest.Version, err)
	}
}

func TestAFolderHoldsOneEncoderOrSeveral(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "maker--deep"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{{"maker/deep", dir, filepath.Join(dir, "maker--deep")}, {"maker/flat", dir, dir}, {"maker/deep", "", "maker/deep"}} {
		if got := (Base{Name: c[0]}).Or(c[1]).Name; got != c[2] {
			t.Errorf("%s in %q is at %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestBothShippedModelsAreWhole(t *testing.T) {
	versions := map[string]bool{}
	for _, dir := range []string{"", Large} {
		manifest, _, err := Read(dir)
		if versions[manifest.Version] = true; err != nil {
			t.Errorf("%q: %v", dir, err)
		}
	}
	if len(versions) != 2 {
		t.Errorf("got the versions %v", versions)
	}
}
