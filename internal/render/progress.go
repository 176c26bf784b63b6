package render

import (
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// Progress is a bar that shows the phase of some work, and how much of that phase is done.
type Progress struct {
	container *mpb.Progress
	bar       *mpb.Bar

	mu    sync.Mutex
	label string
}

const progressSteps = 1000

// Progress starts a bar. Where the screen is no terminal it returns nil, which shows nothing.
func (s Screen) Progress() *Progress {
	if s.Width == 0 {
		return nil
	}
	p := &Progress{container: mpb.New(mpb.WithOutput(s.Writer), mpb.WithWidth(30)), label: "starting"}
	p.bar = p.container.AddBar(progressSteps+1, mpb.BarRemoveOnComplete(), mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})), mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.label
	})))
	return p
}

// Set moves the bar.
func (p *Progress) Set(subject, phase string, share float64) {
	if p == nil {
		return
	}
	p.mu.Lock()
	p.label = phase + " " + Safe(subject)
	p.mu.Unlock()
	p.bar.SetCurrent(int64(min(share, 1) * progressSteps))
}

// Stop removes the bar.
func (p *Progress) Stop() {
	if p != nil {
		p.bar.Abort(true)
		p.container.Wait()
	}
}
