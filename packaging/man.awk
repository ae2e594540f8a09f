# Turns usage.md and viewer.md into the Markdown of the man page.
BEGIN {
  FS = " *[|] *"
  print "% TERMRAST 1\n\n# NAME\n\ntermrast - look at 3D models in a terminal\n"
}
FNR == 1 { print (NR == 1 ? "# SYNOPSIS" : "\n# USING THE VIEWER"); next }
/^![[]/ { next } # a picture

# A link becomes its text, with the name of its page if that is not in the man page.
{
  gsub(/[[]viewer[.]md[]]/, "[USING THE VIEWER, below,]")
  while (match($0, /[[][^][]*[]][(][^)]*[)]/)) {
    before = substr($0, 1, RSTART - 1)
    after = substr($0, RSTART + RLENGTH)
    split(substr($0, RSTART + 1, RLENGTH - 2), link, /[]][(]/)
    sub(/#.*/, "", link[2])
    if (link[2] !~ /^(usage[.]md|viewer[.]md)?$/ && link[2] != link[1]) link[1] = link[1] " (see " link[2] ")"
    $0 = before link[1] after
  }
}

!/^[|]/ {
  row = 0
  if (NF) afterTable = 0
  print
  next
}

# A table becomes a definition list, which fits a narrow screen. Its header is a title, unless the text above has announced flags.
# Of three columns, the first gives the titles.
function title(text) { printf "**%s**\n\n", text }
++row == 1 && NF == 4 && ($2 != "Flag" || afterTable) { title($3 == "Meaning" ? $2 : $2 " / " $3) }
row > 2 {
  if (NF > 4 && $2 != "") title($2)
  printf "%s\n: %s\n\n", $(NF-2), $(NF-1)
  afterTable = 1
}
