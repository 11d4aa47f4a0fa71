package task_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"git-dst/flows/fault"
	"git-dst/flows/fault/next"
	"git-dst/flows/task"
)

func decodeFailure(t *testing.T, stored any) (f task.Failure) {
	t.Helper()
	data, err := json.Marshal(stored)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAFailureThatHasOnlyAMessageIsMigrated(t *testing.T) {
	for message, want := range map[string]task.Failure{
		"it was stopped on request": {Problem: "it was stopped on request"},
		"its supervisor died before the worker started.\nRun 'git dst rework 3f9a1c07/main'": {
			Problem: "its supervisor died before the worker started", Actions: []next.Action{next.Do("run 'git dst rework 3f9a1c07/main'")},
		},
		"the prepare command 'make' failed: status 2.\ncc a.c\nno such file\nCorrect it, or the setting": {
			Problem: "the prepare command 'make' failed: status 2", Output: "cc a.c\nno such file", Actions: []next.Action{next.Do("correct it, or the setting")},
		},
	} {
		want.Kind, want.Stage, want.Message, want.BadAccount = fault.Worker, task.Work, message, true
		got := decodeFailure(t, map[string]any{"kind": "worker", "failure_stage": "work", "message": message, "refused": true})
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
		if again := decodeFailure(t, got); !reflect.DeepEqual(again, want) {
			t.Errorf("stored again, it became %+v", again)
		}
	}
}

func TestAFailureKeepsItsTypedActions(t *testing.T) {
	rework := next.Rework.On("3f9a1c07/main")
	got := decodeFailure(t, task.NewFailure(task.Work, "", fault.Worker.Errorf("it got nowhere").Next(rework)))
	want := task.Failure{
		Kind: fault.Worker, Stage: task.Work, Problem: "it got nowhere", Actions: []next.Action{rework},
		Message: "it got nowhere.\nRun 'git dst rework 3f9a1c07/main'",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
