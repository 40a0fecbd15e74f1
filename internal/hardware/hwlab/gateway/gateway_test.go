package gateway_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/cookwala/cookwala/internal/hardware/hwlab/benchtest"
	"github.com/cookwala/cookwala/internal/hardware/hwlab/gateway"
)

func TestForwardsByResourceOrBox(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		invoke := "POST " + b.Gateway + "/invoke"
		b.Expect(invoke, `{"resourceId":"controller.board","capabilityId":"ao1.write","value":7}`, 200)
		b.Expect(invoke, `{"boxId":"controller","capabilityId":"ao1.read"}`, 200, `"value":7`)
		b.Expect(invoke, `{"resourceId":"controller.board","capabilityId":"ao1.write","value":700}`, 400, "out of range")
		b.Expect(invoke, `{"boxId":"plant","resourceId":"controller.board","capabilityId":"ao1.read"}`, 404, "no resource")
		b.Expect(invoke, `{"resourceId":"attic.board","capabilityId":"ao1.read"}`, 404, "attic.board")
		b.Expect(invoke, `{"boxId":"attic"}`, 404, "register")
		b.Expect(invoke, `{"capabilityId":"ao1.read"}`, 400, "boxId")
		time.Sleep(2 * time.Second)
		b.Expect("GET "+b.Gateway+"/capabilities", "", 200, `"controller.board","kind":"board","state":"running"`)
	})
}

func TestSilentBoxGoesOfflineAndComesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		const read = `{"resourceId":"controller.board","capabilityId":"ao1.read"}`
		b.Expect("POST "+b.Controller+"/invoke", `{"boxId":"controller","capabilityId":"network.link","value":false}`, 200)
		time.Sleep(gateway.SilentFor)
		b.Expect("GET "+b.Gateway+"/capabilities", "", 200, `"controller.board","kind":"board","state":"offline"`, `"plant.serial","kind":"serial_port","state":"available"`)
		b.Expect("POST "+b.Gateway+"/invoke", read, 503, "offline")
		b.Expect("POST "+b.Gateway+"/heartbeat", `{"boxId":"controller"}`, 200)
		b.Expect("POST "+b.Gateway+"/invoke", read, 200)

		b.Expect("POST "+b.Controller+"/invoke", `{"boxId":"controller","capabilityId":"network.link","value":true}`, 200)
		b.Serve(b.Gateway, gateway.New(b.Client()).Handler())
		time.Sleep(gateway.SilentFor)
		b.Expect("POST "+b.Gateway+"/invoke", read, 200)
	})
}

func TestRegistering(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := benchtest.Up(t, 1)
		const url = "http://127.0.0.1:9"
		b.Serve(url, gateway.New(b.Client()).Handler())
		post := func(path, body string, status int, texts ...string) {
			t.Helper()
			b.Expect("POST "+url+path, body, status, texts...)
		}
		post("/heartbeat", `{"boxId":"a"}`, 404, "register")
		post("/capabilities/report", `{"boxId":"a"}`, 404, "register")
		post("/heartbeat", `{}`, 400, "boxId")
		post("/register", `{}`, 400, "boxId")
		post("/register", `{"boxId":"a","url":"http://box.example"}`, 400, "loopback")
		post("/register", `{"url":"http://127.0.0.1:8"}`, 503, "no proper answer")
		post("/register", `{"boxId":"a","url":"`+b.Controller+`"}`, 400, "controller")
		post("/register", `{"url":"`+b.Controller+`/"}`, 200, `"boxId":"controller"`)
		post("/invoke", `{"boxId":"controller","capabilityId":"sensor.read"}`, 200)
		post("/register", `{"boxId":"controller","url":"http://127.0.0.1:8","resources":[{"resourceId":"x"}]}`, 409, "already online")

		post("/register", `{"boxId":"a"}`, 200)
		post("/capabilities/report", `{"boxId":"a","resources":[{"resourceId":"controller.relay"}]}`, 409, "belongs to")
		post("/capabilities/report", `{"boxId":"a","resources":[{"resourceId":"a1","state":"asleep"}]}`, 400, "the states are")
		post("/capabilities/report", `{"boxId":"a","resources":[{"resourceId":"a1","kind":"relay"}]}`, 200)
		b.Expect("GET "+url+"/capabilities", "", 200, `"a1","kind":"relay","state":"available"`)
		for _, question := range []string{"", `{}`, `{"boxId":"controller"}`} {
			post("/capabilities/report", question, 200, `"capabilityId":"power.cycle"`)
		}
		post("/capabilities/report", `{"boxId":"a"}`, 200, `"resources":[{"resourceId":"a1","kind":"relay","state":"available"}],"capabilities":[]}]`)

		post("/register", `{"boxId":"loop","url":"`+url+`","resources":[{"resourceId":"x"}]}`, 200)
		post("/invoke", `{"resourceId":"x"}`, 403, "this is a gateway")
	})
}
