package adb

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"
)

const (
	// largestChunk is the most that one message of the sync service may hold.
	largestChunk = 64 << 10
	// longestPath is adbd's limit, past which it hangs up.
	longestPath = 1024
)

// sync starts a request of the sync service.
func (p Phone) sync(ctx context.Context, verb, path string, then func(conn) error) error {
	if len(path) > longestPath {
		return fmt.Errorf("adb takes paths of up to %d bytes", longestPath)
	}
	return p.open(ctx, "sync:", func(c conn) error {
		if err := c.tell(verb, uint32(len(path)), []byte(path)); err != nil {
			return err
		}
		return then(c)
	})
}

func (c conn) tell(verb string, number uint32, data []byte) error {
	_, err := c.Write(append(binary.LittleEndian.AppendUint32([]byte(verb), number), data...))
	return err
}

// A Stat describes a file on a phone.
type Stat struct {
	Inode    uint64
	Mode     fs.FileMode // only its type
	Size     int64
	Modified time.Time // in whole seconds, by the phone's clock
}

// Stat describes a file, following links.
func (p Phone) Stat(ctx context.Context, path string) (stat Stat, err error) {
	var reply struct {
		Verb                        [4]byte
		Errno                       uint32
		Device, Inode               uint64
		Mode, Links, User, Group    uint32
		Size                        int64
		Accessed, Modified, Changed int64
	}
	if err := p.sync(ctx, "STA2", path, func(c conn) error { return binary.Read(c, binary.LittleEndian, &reply) }); err != nil {
		return stat, err
	}
	if string(reply.Verb[:]) != "STA2" || reply.Size < 0 {
		return stat, garbled(fmt.Appendf(nil, "%s with a size of %d", reply.Verb, reply.Size))
	}
	// The numbers are Linux's, whatever this host is.
	const noEntry, denied, notFolder = 2, 13, 20
	switch reply.Errno {
	case 0:
	case noEntry, notFolder:
		return stat, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
	case denied:
		return stat, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrPermission}
	default:
		return stat, &fs.PathError{Op: "stat", Path: path, Err: fmt.Errorf("error %d", reply.Errno)}
	}
	stat = Stat{Inode: reply.Inode, Mode: fs.ModeIrregular, Size: reply.Size, Modified: time.Unix(reply.Modified, 0)}
	switch reply.Mode & 0o170000 {
	case 0o100000:
		stat.Mode = 0
	case 0o040000:
		stat.Mode = fs.ModeDir
	}
	return stat, nil
}

// List returns the names in a folder, or none if it cannot be read.
func (p Phone) List(ctx context.Context, folder string) (names []string, err error) {
	err = p.sync(ctx, "LIST", folder, func(c conn) error {
		for {
			entry, err := c.take(20)
			if err != nil || string(entry[:4]) == "DONE" {
				return err
			}
			length := binary.LittleEndian.Uint32(entry[16:])
			if string(entry[:4]) != "DENT" || length > longestPath {
				return garbled(entry)
			}
			name, err := c.take(int(length))
			if err != nil {
				return err
			}
			if name := string(name); name != "." && name != ".." {
				names = append(names, name)
			}
		}
	})
	return names, err
}

// Push writes a file on the phone, for all to read.
func (p Phone) Push(ctx context.Context, content io.Reader, path string) error {
	return p.sync(ctx, "SEND", fmt.Sprintf("%s,%d", path, 0o100644), func(c conn) error {
		for chunk := make([]byte, largestChunk); ; {
			n, err := content.Read(chunk)
			if n > 0 && c.tell("DATA", uint32(n), chunk[:n]) != nil || errors.Is(err, io.EOF) {
				break // a phone that refuses the file says why before it hangs up
			} else if err != nil {
				return err
			}
		}
		_ = c.tell("DONE", uint32(time.Now().Unix()), nil)
		reply, err := c.take(8)
		if err != nil || string(reply[:4]) == "OKAY" {
			return err
		}
		why, err := c.take(int(min(binary.LittleEndian.Uint32(reply[4:]), largestChunk)))
		return errors.Join(fmt.Errorf("the phone would not take %s: %s", path, why), err)
	})
}
