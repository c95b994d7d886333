package deadletter

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"

	"factmill/ingest/kafka"
	"factmill/ingest/record"
)

func FuzzALetterKeepsTheOriginalBytes(f *testing.F) {
	f.Add([]byte("k"), []byte(`{"text": "<b>é\u2028`), false, int64(1772614800123))
	f.Add([]byte{0xff}, []byte{0, 0, 0, 0, 7, 0xc3}, false, int64(1))
	f.Add([]byte{}, []byte{}, false, int64(1772614800123456)) // microseconds by mistake
	f.Add([]byte{}, []byte{}, true, int64(1))
	f.Fuzz(func(t *testing.T, key, value []byte, null bool, millis int64) {
		want := kafka.Stored{Record: record.Record{Topic: "news", Key: key, Value: value, Time: time.UnixMilli(max(millis, 1)).UTC()}, Partition: 3, Offset: 41}
		if null {
			want.Key, want.Value = nil, nil
		}
		encoded, err := For(want).Failed(Decode, errors.New("no text")).Encode()
		if err != nil {
			t.Fatal(err)
		}
		letter, err := Parse(encoded)
		if want.Time.Year() > 9999 {
			want.Time = time.Time{}
		}
		if got := letter.Original(); err != nil || !reflect.DeepEqual(got, want) || letter.Cause != "no text" {
			t.Errorf("%s gives %#v, %v", encoded, got, err)
		}
	})
}

func TestALetterWithoutItsBytesFitsASmallTopic(t *testing.T) {
	huge := strings.Repeat("é", 1<<20)
	letter := For(kafka.Stored{Record: record.Record{Topic: strings.Repeat("t", 249), Key: []byte(huge), Value: []byte(huge)}})
	encoded, err := letter.Failed(Index, errors.New(huge)).withoutBytes().Encode()
	if err != nil || len(encoded) > 3000 {
		t.Errorf("%d bytes, %v", len(encoded), err)
	}
}

func TestOtherFormatsAreRefusedWithTheWayOut(t *testing.T) {
	for value, want := range map[string]string{
		`{"format": 2, "topic": {"name": "news"}}`: "newer factmill",
		`{"topic": "news"}`:                        "not a dead letter",
		`plain text`:                               "not a dead letter",
	} {
		if _, err := Parse([]byte(value)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", value, err, want)
		}
	}
}
