package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/cookwala/cookwala/client"
	"github.com/cookwala/cookwala/execution"
)

// Cook a recipe that the hub holds, and read what happened.
func Example() {
	ctx := context.Background()
	address, closeHub := simulatedHub("kitchen-robot")
	defer closeHub()

	hub, err := client.New(address)
	if err != nil {
		log.Panic(err)
	}
	oats, err := hub.Recipe(ctx, "steel-cut-oats")
	if err != nil {
		log.Panic(err)
	}
	run, err := hub.Start(ctx, execution.Request{Recipe: "steel-cut-oats", RecipeHash: oats.Hash(), RequestedBy: "person:local"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(run.State)

	if run, err = hub.Wait(ctx, run.ID); err != nil {
		log.Panic(err)
	}
	record, err := hub.Log(ctx, run.ID)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(run.State, "and", record.Outcome)
	// Output:
	// accepted
	// completed and served
}

// A refusal is an answer, not an error.
func ExampleClient_Start() {
	hub, closeHub := connect("kitchen-robot")
	defer closeHub()

	request := requestFor("poached-eggs")
	request.AllergenBlocks = []string{"eggs"}
	run, err := hub.Start(context.Background(), request, client.HumanPresent())
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(run.State, run.Refusal.Reason)
	// Output: refused allergen_block
}

// On a plain hob a person does the cutting. This one does a step, then gives up.
func ExampleClient_Watch() {
	ctx := context.Background()
	hub, closeHub := connect("plain-hob")
	defer closeHub()

	run, err := hub.Start(ctx, requestFor("tomato-soup"), client.HumanPresent())
	if err != nil {
		log.Panic(err)
	}
	for status, err := range hub.Watch(ctx, run.ID) {
		switch {
		case err != nil:
		case status.State == execution.NeedsHuman && status.Step.Node == "n1":
			fmt.Println("done:", status.Step.Op)
			_, err = hub.Resume(ctx, run.ID, status.Seq, client.Yes)
		case status.State == execution.NeedsHuman:
			_, err = hub.Stop(ctx, run.ID, "no time after all")
		case status.State.Final():
			fmt.Println(status.State)
		}
		if err != nil {
			log.Panic(err)
		}
	}
	// Output:
	// done: cw.op.cut
	// stopped
}

func ExampleClient_Events() {
	ctx := context.Background()
	hub, closeHub := connect("kitchen-robot")
	defer closeHub()

	run, err := hub.Start(ctx, requestFor("steel-cut-oats"))
	if err != nil {
		log.Panic(err)
	}
	for event, err := range hub.Events(ctx, client.EventQuery{Subject: run.ID, After: "0"}) {
		if err != nil {
			log.Panic(err)
		}
		if fmt.Println(event.Seq, event.Type); event.Seq == 3 {
			break
		}
	}
	// Output:
	// 0 cookwala.execution.accepted
	// 1 cookwala.execution.state_changed
	// 2 cookwala.execution.state_changed
	// 3 cookwala.execution.step
}

func ExampleProblem() {
	hub, closeHub := connect("kitchen-robot")
	defer closeHub()

	_, err := hub.Status(context.Background(), "ex-unknown")
	if problem, ok := errors.AsType[*client.Problem](err); ok {
		fmt.Println(problem.Status, problem.Title)
	}
	// Output: 404 not-found
}
