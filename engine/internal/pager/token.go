package pager

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"time"

	"github.com/candor/candor/catalog"
)

const tokenVersion = 1

// Digest stands for something that must not change between pages. It detects
// accidents; it need not resist forgery, since a token grants nothing.
type Digest [5]byte

// DigestOf digests plain data.
func DigestOf(data ...any) Digest {
	text, _ := json.Marshal(data) // plain data always encodes
	sum := sha256.Sum256(text)
	return Digest(sum[:])
}

// Token is a place in a result. It holds all that is needed to go on in another
// process, and no value from any row.
type Token struct {
	Position
	// Minute counts the minutes from 1970 to the first page, if the answer depends on the date. Only then is it written.
	Minute uint32
}

// Position is the part of a token that is always written.
type Position struct {
	Version    uint8
	Generation uint32
	Offset     int64
	// Request and Policy are what was asked and what could be seen.
	Request, Policy Digest
	// Snapshots and Fields are what the plan came to read and to show.
	Snapshots, Fields Digest
	// Served digests the keys of the rows before Offset, if the order could vary.
	Served Digest
	// Repeatable means that float measures are being added in a fixed order.
	Repeatable bool
}

// Clock returns the time of the first page if the token has fixed it, and else now.
func (t Token) Clock(now time.Time) time.Time {
	if t.Minute == 0 {
		return now
	}
	return time.Unix(int64(t.Minute)*60, 0)
}

// FixClock makes all later pages take the time to be that of this one.
func (t *Token) FixClock(now time.Time) { t.Minute = uint32(t.Clock(now).Unix() / 60) }

func (t Token) String() string {
	t.Version = tokenVersion
	data, _ := binary.Append(nil, binary.BigEndian, t.Position) // every field has a fixed size
	if t.Minute != 0 {
		data = binary.BigEndian.AppendUint32(data, t.Minute)
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

// ParseToken reads what [Token.String] wrote.
func ParseToken(text string) (Token, error) {
	var t Token
	data, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil && len(data) == binary.Size(t)+crc32.Size {
		_, err = binary.Decode(data, binary.BigEndian, &t)
	} else if err == nil {
		_, err = binary.Decode(data, binary.BigEndian, &t.Position)
	}
	if err != nil || t.String() != text || t.Offset < 1 {
		return t, BadToken("This is not a token that Candor issued; copy nextPageToken exactly, or start again without it.")
	}
	return t, nil
}

// BadToken returns an invalidPageToken error.
func BadToken(message string) error {
	return catalog.Errorf(catalog.InvalidPageToken, "%s", message).At("pageToken")
}
