<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-cutaway">
    <comment>Cutaway project</comment>
    <sub-class-of type="application/json"/>
    <icon name="cutaway"/>
    <glob pattern="*.cutaway"/>
  </mime-type>
</mime-info>
