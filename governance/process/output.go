package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long output is waited for once the command has ended.
const patience = 500 * time.Millisecond

// output carries a command's streams to their writers. os/exec can do that, but
// it either waits for a daemon that inherited a stream or, with WaitDelay, drops
// what a slow reader has not yet taken.
type output struct {
	streams []*stream
	done    chan struct{}
}

type stream struct {
	read, write *os.File
	to          io.Writer
	closing     atomic.Bool
	err         error
}

func pipeOutput(cmd *exec.Cmd) (*output, error) {
	o := &output{done: make(chan struct{})}
	for _, target := range []*io.Writer{&cmd.Stdout, &cmd.Stderr} {
		if _, direct := (*target).(*os.File); direct || *target == nil {
			continue
		}
		if len(o.streams) > 0 && o.streams[0].to == *target {
			*target = o.streams[0].write
			continue
		}
		read, write, err := os.Pipe()
		if err != nil {
			o.copy()
			return nil, err
		}
		o.streams, *target = append(o.streams, &stream{read: read, write: write, to: *target}), write
	}
	// This bounds only the wait for a Stdin that is no file.
	cmd.WaitDelay = patience
	return o, nil
}

// copy starts copying. The command has its own copies of the pipes by now.
func (o *output) copy() {
	var copying sync.WaitGroup
	for _, s := range o.streams {
		_ = s.write.Close()
		copying.Go(s.copy)
	}
	go func() {
		copying.Wait()
		close(o.done)
	}()
}

func (s *stream) copy() {
	// After a failed write, this gives the command the broken pipe that it would get in a shell.
	defer s.read.Close()
	buffer, left := make([]byte, 64<<10), patience
	for {
		closing, began := s.closing.Load(), time.Now()
		if closing {
			_ = s.read.SetReadDeadline(began.Add(left))
		}
		n, err := s.read.Read(buffer)
		if closing {
			left -= time.Since(began)
		}
		if n > 0 {
			if _, s.err = s.to.Write(buffer[:n]); s.err != nil {
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// linger lets a straggler, such as the tee of `> >(tee log)`, finish its output.
func (o *output) linger() {
	select {
	case <-o.done:
	case <-time.After(patience):
	}
}

// drain waits for what the pipes still hold, however slowly it is taken.
func (o *output) drain() (err error) {
	for _, s := range o.streams {
		_ = s.read.SetReadDeadline(time.Now().Add(patience))
		s.closing.Store(true)
	}
	<-o.done
	for _, s := range o.streams {
		err = errors.Join(err, s.err)
	}
	return err
}
