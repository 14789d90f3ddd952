package bridge

import (
	"context"
	"net"
	"testing"

	"midwatch/internal/device"
)

type faraway struct{ device.Device }

func (faraway) Dial(context.Context, int) (net.Conn, error) { return nil, net.ErrClosed }

func TestAPhoneIsGivenNoVariable(t *testing.T) {
	talk, err := ByPoco(faraway{}, 5001)(t.Context(), nil)
	if err != nil || len(talk.env) > 0 {
		t.Errorf("got %+v, %v", talk, err)
	}
}
