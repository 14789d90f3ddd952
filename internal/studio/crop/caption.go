package crop

import (
	"context"
	"image"
	"time"

	"midwatch/internal/vision"
	"midwatch/internal/vision/ocr"
)

// captionTime is as long as a name is worth waiting for.
const captionTime = 3 * time.Second

// Caption reads what the crop says on its frame. It is empty for an icon, and where tesseract is missing.
func (c Crop) Caption(frame *image.RGBA) string {
	if c.Picture == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), captionTime)
	defer cancel()
	// Letters are told from shapes by their share of the picture, so it has room around it.
	room := c.Box.Inset(-max(60, 2*c.Box.Dy())).Intersect(frame.Rect)
	text, _ := new(ocr.Reader).Caption(ctx, vision.RGBA(frame.SubImage(room)), c.Box.Sub(room.Min)) // a target can do without
	return text
}
