/* A scene's notes: a lesson's narration. */
#ifndef VIEW_CHROME_NOTES_H
#define VIEW_CHROME_NOTES_H

#include "view/paint/canvas.h"

/* Of the tallest note, so that the picture keeps its size. */
int notes_rows(const Scene *scene, int cols);
/* The latest whose time has come in the first lane, as far as a lesson has told them. */
void notes_draw(Canvas *canvas, Rect rect, const View *view, const Sim *sim);

#endif
