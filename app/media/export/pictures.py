"""The export's frames: the cut, with its dissolves and captions."""

from fractions import Fraction

from av.video.frame import VideoFrame

from app.edit.decisions import Shot
from app.edit.output.framing import output_size
from app.edit.project import Project
from app.edit.take import MediaFile
from app.media.picture.colour import Colour
from app.media.picture.framed import Finishing, export_target, shown_at
from app.media.picture.frames import TakeReader
from app.media.picture.planes import blended
lazy from app.media.picture.lettering import Lettering  # OpenCV takes a tenth of a second to load.


class Pictures:
    def __init__(self, project: Project, colour: Colour) -> None:
        self._project, self._colour, self._rate = project, colour, project.timeline.rate
        self._finishing = Finishing(project)
        # The two sides of a dissolve may be far apart in one file.
        self._reader, self._outgoing_reader = TakeReader(), TakeReader(open_files=2)
        self._lettering = None
        if project.finish.burn_captions:
            self._lettering = Lettering(output_size(project), colour, self._finishing.letters)

    def close(self) -> None:
        self._reader.close()
        self._outgoing_reader.close()

    @property
    def damage(self) -> dict[MediaFile, Fraction]:
        return self._outgoing_reader.damage | self._reader.damage

    def frame(self, number: int, last: int | None = None) -> VideoFrame:
        """`last` is the last frame that will be asked for before a jump, so that decoding can stop there."""
        time = number / self._rate
        if dissolve := self._finishing.dissolves.get(number):
            frame = blended(
                self._frame_of(dissolve.before, number, self._outgoing_reader),
                self._frame_of(dissolve.after, number, self._reader),
                dissolve.share(number),
            )
        else:
            shot, until = self._project.shot_playing(time), None
            if last is not None:
                until = shown_at(self._project, shot, min(last, shot.frames[-1])).take_time
            frame = self._frame_of(shot, number, self._reader, until)
        caption = self._finishing.caption_at(time)
        return self._lettering.burned(frame, caption) if self._lettering and caption else frame

    def _frame_of(
        self, shot: Shot, number: int, reader: TakeReader, until: Fraction | None = None
    ) -> VideoFrame:
        shown = shown_at(self._project, shot, number)
        target = export_target(self._project, shot, shown.framed_at, self._colour)
        return reader.frame_at(
            self._project.camera(shot.camera), shown.take_time, target, until, shown.stride
        )
