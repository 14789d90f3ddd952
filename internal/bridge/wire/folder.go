package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Folder is the path of the folder that one launch of a game talks through.
// It holds at most one waiting request.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }
func (f Folder) request() string         { return f.path("request.json") }
func (f Folder) reply(id string) string  { return f.path("reply-" + id + ".json") }

// Waiting reports whether a request is there that the game has not taken.
func (f Folder) Waiting() bool {
	_, err := os.Lstat(f.request())
	return err == nil
}

// Post offers a request to the game. No other may be [Folder.Waiting].
func (f Folder) Post(req Request) error {
	return publish(f.path("request.tmp"), f.request(), req)
}

// Withdraw takes back the waiting request, and reports whether it was in time.
// If so the game will never see it: of this removal and the rename in
// [Folder.Take], only one can succeed.
func (f Folder) Withdraw() bool { return os.Remove(f.request()) == nil }

// Take claims the waiting request for the game, if there is one.
func (f Folder) Take() (req Request, ok bool, err error) {
	taken := f.path("taken.json")
	// A rename that fails has lost to Withdraw, or can be tried at the next look.
	if claimed := f.Waiting() && os.Rename(f.request(), taken) == nil; !claimed {
		return req, false, nil
	}
	return consume[Request](taken)
}

// Answer gives the game's reply to a request that it took.
func (f Folder) Answer(reply Reply) error {
	return publish(f.path("reply.tmp"), f.reply(reply.ID), reply)
}

// Collect removes and returns the reply to a request, if it has come.
func (f Folder) Collect(id string) (reply Reply, ok bool, err error) {
	reply, ok, err = consume[Reply](f.reply(id))
	if ok && reply.ID != id {
		return Reply{}, false, reply.Answers(id)
	}
	return reply, ok, err
}

// Discard removes the reply to a request, if there is one, unread.
func (f Folder) Discard(id string) { _ = os.Remove(f.reply(id)) }

// publish writes a message under a draft's name first, so that the other half
// sees all of it or nothing.
func publish[M Request | Reply](draft, path string, message M) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// consume reads and removes a message, if it is there.
func consume[M Request | Reply](path string) (none M, ok bool, err error) {
	// Unlike os.Open, this works on Windows while the writer's rename still has
	// the file open.
	file, err := os.OpenInRoot(filepath.Split(path))
	if errors.Is(err, fs.ErrNotExist) {
		return none, false, nil
	} else if err != nil {
		return none, false, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxMessage+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return none, false, err
	}
	_ = os.Remove(path) // one that stays is never read again, and goes with the folder
	if len(data) > maxMessage {
		return none, false, fmt.Errorf("%s is over the limit of %d MiB", filepath.Base(path), maxMessage>>20)
	}
	message, err := Decode[M](filepath.Base(path), data)
	return message, err == nil, err
}
