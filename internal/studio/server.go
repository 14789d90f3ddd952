package studio

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"midwatch/internal/prose"
	"midwatch/internal/studio/web"
)

const (
	maxBody     = 1 << 20
	commandTime = 55 * time.Second // the page gives up after a minute
)

// Serve runs a studio on a port of the loopback, or any free one for zero, until
// the context ends. It tells ready the page's address.
func Serve(ctx context.Context, c Config, port int, ready func(address string)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s, err := newSession(ctx, c)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err != nil {
		return fmt.Errorf("%w; choose another --port, or leave it out", err)
	}
	token, own := rand.Text(), listener.Addr().(*net.TCPAddr)
	server := &http.Server{
		Handler: guard(token, strconv.Itoa(own.Port), s.routes()), ReadHeaderTimeout: patience,
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	var working sync.WaitGroup
	working.Go(func() { s.run(ctx) })
	ready("http://" + own.String() + "/?token=" + token)
	if err = server.Serve(listener); ctx.Err() != nil {
		err = nil
	}
	cancel()
	working.Wait()
	return err
}

func (s *session) routes() *http.ServeMux {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", web.Page())
	mux.Handle("GET /screen", &s.screen)
	mux.Handle("GET /log", &s.log)
	mux.Handle("GET /state", &s.board)
	mux.HandleFunc("GET /picture/{kind}/{take}", s.picture)
	mux.HandleFunc("GET /picture/trial/{trial}/{step}", s.trialPicture)
	mux.HandleFunc("GET /picture/review/{run}/{key}/{side}", s.reviewPicture)
	for name, handler := range map[string]http.Handler{
		"tap": command(s, s.tap), "hold": command(s, s.hold), "swipe": command(s, s.swipe), "scroll": command(s, s.scroll),
		"key": command(s, s.key), "type": command(s, s.typeText), "relaunch": command(s, s.relaunch),

		"mark-screen": command(s, s.markScreen), "mark-popup": command(s, s.markPopup), "adjust": command(s, s.adjust),

		"record": edit(s, s.record), "new-case": edit(s, s.newCase), "open-case": edit(s, s.openCase), "name-case": edit(s, s.nameCase),
		"accept": edit(s, s.accept), "pick": edit(s, s.pick), "remove-step": edit(s, s.removeStep), "rename-target": edit(s, s.renameTarget),
		"make-secret": edit(s, s.makeSecret),

		"snapshot": edit(s, s.snapshot), "save": edit(s, func(struct{}) error { return s.save() }), "reload": edit(s, s.reload),

		"run": command(s, s.runTrial), "step": command(s, s.stepTrial), "stop": command(s, s.stopTrial),
		"review": command(s, s.openReview), "approve": command(s, s.approve), "reject": command(s, s.reject), "recrop": command(s, s.recrop),
	} {
		mux.Handle("POST /do/"+name, handler)
	}
	return mux
}

// command reads a request's body for do, and answers with its error.
func command[Body any](s *session, do func(context.Context, Body) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body Body
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&body); err != nil {
			http.Error(w, "The request cannot be read: reload the page.", http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), commandTime)
		defer cancel()
		if err := do(ctx, body); err != nil {
			http.Error(w, prose.Sentence(s.suite().Secrets.Mask(err.Error())), http.StatusUnprocessableEntity)
			return
		}
		w.WriteHeader(http.StatusNoContent)
	})
}

// edit is a command that runs at the desk with the lock held.
func edit[Body any](s *session, do func(Body) error) http.Handler {
	return command(s, func(ctx context.Context, body Body) error {
		return s.edit(ctx, func() error { return do(body) })
	})
}
