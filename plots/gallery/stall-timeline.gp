# Made by partsim. To draw it again: gnuplot stall-timeline.gp
reset session
name = "stall-timeline"
formats = "svg"  # svg, pdf, png and tex can be added here
width = 540.0; height = 514.0; font_size = 10.0; pixels = 2.0000

# Style. Lines take Okabe and Ito's colours, which colour-blind readers can tell apart, and differ
# in dashes and markers too. Fills differ in lightness, so they stay distinct in grey.
set encoding utf8
colour(i) = word("#0072B2 #D55E00 #009E73 #000000 #CC79A7 #E69F00 #56B4E9 #777777", i % 8 + 1)
fill(i) = word("#0072B2 #E69F00 #882255 #9AD0F0 #009E73 #F5EE9E #26185F #FFFFFF", i % 8 + 1)
marker(i) = int(word("7 5 9 13 11 15", i % 6 + 1))
open_marker(i) = marker(i) - 1
dash(i) = i % 5 + 1
set dashtype 1 solid
set dashtype 2 (5, 2.5)
set dashtype 3 (1.2, 2)
set dashtype 4 (6, 2, 1.2, 2)
set dashtype 5 (10, 3)
set palette defined (0 "#440154", 1 "#3B528B", 2 "#21918C", 3 "#5EC962", 4 "#FDE725")

set border 3 back linewidth 0.6 linecolor "#333333"
set grid ytics back linetype 1 linewidth 0.4 linecolor rgb "#E2E2E2"
set tics out nomirror
set style fill transparent solid 0.14 noborder
unset key

# One terminal for each format. `width` and `height` are in points, and so are fonts and lines.
face = sprintf("Helvetica,%g", font_size)
bold = sprintf("Helvetica Bold,%g", font_size * 1.15)
small = sprintf("Helvetica,%g", font_size * 0.85)
svg = "svg size width*4/3.0, height*4/3.0 font face fontscale 4/3.0 linewidth 4/3.0 \
  noenhanced background 'white'"
pdf = "pdfcairo size width/72.0, height/72.0 font face fontscale 0.75 linewidth 2 \
  dashlength 2.5 noenhanced"
png = "pngcairo size width*pixels, height*pixels font face fontscale 0.75*pixels linewidth pixels \
  pointscale pixels dashlength 2.5 noenhanced"
tex = "cairolatex pdf input color colortext size width/72.0, height/72.0 font face fontscale 0.75 \
  linewidth 4 dashlength 2.5 \
  header sprintf('\\fontsize{%g}{%g}\\selectfont', font_size, font_size * 1.2)"
txt = "dumb size 100, 28 mono noenhanced"

# What a length in points comes to in each terminal.
dot(points) = points / (format eq "svg" ? 0.56 * font_size : 6.0)
tick(points) = points / (format eq "svg" ? 0.75 * font_size : 4.0)
lift(points) = (points + (format eq "svg" ? 0.2 * font_size : 0)) / height
either(plain, latex) = format eq "tex" ? latex : plain

# Data: x, y, and then the ends of a band or the value of a cell.
# "lock_timeout = 0"
$panel1_series1 << END
0.1 2080
0.2 1800
0.3 2010
0.4 2000
0.5 1890
0.6 2240
0.7 1910
0.8 1990
0.9 2200
1 1990
1.1 2090
1.2 1810
1.3 2090
1.4 1920
1.5 2000
1.6 2100
1.7 2130
1.8 2060
1.9 2110
2 2040
2.1 2100
2.2 2110
2.3 1820
2.4 1940
2.5 2120
2.6 2070
2.7 2060
2.8 2050
2.9 2160
3 2020
3.1 10
3.2 0
3.3 0
3.4 0
3.5 0
3.6 0
3.7 0
3.8 0
3.9 0
4 0
4.1 0
4.2 0
4.3 0
4.4 0
4.5 0
4.6 0
4.7 0
4.8 0
4.9 0
5 0
5.1 0
5.2 0
5.3 0
5.4 0
5.5 0
5.6 0
5.7 0
5.8 0
5.9 0
6 0
6.1 53080
6.2 9100
6.3 2170
6.4 1870
6.5 2370
6.6 1980
6.7 2030
6.8 1770
6.9 2040
7 1980
7.1 2070
7.2 2040
7.3 1870
7.4 2020
7.5 1760
7.6 1870
7.7 2130
7.8 2100
7.9 1920
8 2090
8.1 1630
8.2 1870
8.3 1960
8.4 1830
8.5 1850
8.6 2080
8.7 1830
8.8 2180
8.9 1780
9 1940
9.1 2150
9.2 1980
9.3 1960
9.4 1960
9.5 2060
9.6 2180
9.7 1860
9.8 2160
9.9 2200
10 2230
END
# "lock_timeout = 500ms"
$panel1_series2 << END
0.1 2080
0.2 1800
0.3 2010
0.4 2000
0.5 1890
0.6 2240
0.7 1910
0.8 1990
0.9 2200
1 1990
1.1 2090
1.2 1810
1.3 2090
1.4 1920
1.5 2000
1.6 2100
1.7 2130
1.8 2060
1.9 2110
2 2040
2.1 2100
2.2 2110
2.3 1820
2.4 1940
2.5 2120
2.6 2070
2.7 2060
2.8 2050
2.9 2160
3 2020
3.1 10
3.2 0
3.3 0
3.4 0
3.5 0
3.6 11190
3.7 1920
3.8 1960
3.9 1780
4 2110
4.1 2010
4.2 1780
4.3 2210
4.4 1910
4.5 1820
4.6 2260
4.7 1800
4.8 2030
4.9 1840
5 1650
5.1 1950
5.2 1880
5.3 2030
5.4 2130
5.5 1970
5.6 2080
5.7 1980
5.8 1950
5.9 2020
6 2100
6.1 1590
6.2 2230
6.3 2170
6.4 1870
6.5 2370
6.6 1980
6.7 2030
6.8 1770
6.9 2040
7 1980
7.1 2070
7.2 2040
7.3 1870
7.4 2020
7.5 1760
7.6 1870
7.7 2130
7.8 2100
7.9 1920
8 2090
8.1 1630
8.2 1870
8.3 1960
8.4 1830
8.5 1850
8.6 2080
8.7 1830
8.8 2180
8.9 1780
9 1940
9.1 2150
9.2 1980
9.3 1960
9.4 1960
9.5 2060
9.6 2180
9.7 1860
9.8 2170
9.9 2190
10 2230
END
# "lock_timeout = 0"
$panel2_series1 << END
0.1 0.1841562
0.2 0.1826816
0.3 0.1842995
0.4 0.178176
0.5 0.1906893
0.6 0.1797325
0.7 0.2152243
0.8 0.1945805
0.9 0.1880064
1 0.2089165
1.1 0.1697997
1.2 0.1826611
1.3 0.1832038
1.4 0.2049638
1.5 0.183296
1.6 0.1872896
1.7 0.1799578
1.8 0.1882931
1.9 0.1738547
2 0.1761007
2.1 0.1842176
2.2 0.1698714
2.3 0.1764966
2.4 0.2233549
2.5 0.1984102
2.6 0.1740083
2.7 0.1882931
2.8 0.1750528
2.9 0.1778483
3 0.184279
3.1 0.1184673





























6.1 2980.795
6.2 695.9748
6.3 0.1716838
6.4 0.1784422
6.5 0.1835622
6.6 0.1935565
6.7 0.1750733
6.8 0.172503
6.9 0.1739981
7 0.1833165
7.1 0.1719603
7.2 0.1780941
7.3 0.1907302
7.4 0.1781555
7.5 0.1733018
7.6 0.1804902
7.7 0.1861018
7.8 0.1657856
7.9 0.1865318
8 0.1964237
8.1 0.1727898
8.2 0.1722982
8.3 0.1762099
8.4 0.1691341
8.5 0.1600512
8.6 0.1821082
8.7 0.2010522
8.8 0.1941914
8.9 0.1683866
9 0.1967309
9.1 0.1758208
9.2 0.247849
9.3 0.1925939
9.4 0.187433
9.5 0.1678131
9.6 0.1626317
9.7 0.1823852
9.8 0.1839923
9.9 0.1718955
10 0.183849
END
# "lock_timeout = 500ms"
$panel2_series2 << END
0.1 0.1841562
0.2 0.1826816
0.3 0.1842995
0.4 0.178176
0.5 0.1906893
0.6 0.1797325
0.7 0.2152243
0.8 0.1945805
0.9 0.1880064
1 0.2089165
1.1 0.1697997
1.2 0.1826611
1.3 0.1832038
1.4 0.2049638
1.5 0.183296
1.6 0.1872896
1.7 0.1799578
1.8 0.1882931
1.9 0.1738547
2 0.1761007
2.1 0.1842176
2.2 0.1698714
2.3 0.1764966
2.4 0.2233549
2.5 0.1984102
2.6 0.1740083
2.7 0.1882931
2.8 0.1750528
2.9 0.1778483
3 0.184279
3.1 0.1184673




3.6 494.8666
3.7 0.1751859
3.8 0.1925939
3.9 0.1827226
4 0.1881907
4.1 0.1661239
4.2 0.1847706
4.3 0.1596006
4.4 0.1722163
4.5 0.1724006
4.6 0.1912218
4.7 0.1765376
4.8 0.1832653
4.9 0.1834598
5 0.1809408
5.1 0.1741672
5.2 0.1886618
5.3 0.1760666
5.4 0.1739469
5.5 0.1741414
5.6 0.1923482
5.7 0.1730765
5.8 0.1762304
5.9 0.194519
6 0.1718272
6.1 0.1673318
6.2 0.179753
6.3 0.1778278
6.4 0.1743462
6.5 0.1753702
6.6 0.196649
6.7 0.1760666
6.8 0.174551
6.9 0.1739981
7 0.1833165
7.1 0.1740083
7.2 0.1760461
7.3 0.1927782
7.4 0.1781555
7.5 0.1733018
7.6 0.1825382
7.7 0.1840538
7.8 0.1658197
7.9 0.1865318
8 0.1964237
8.1 0.1707418
8.2 0.1690931
8.3 0.1803059
8.4 0.1691341
8.5 0.1588736
8.6 0.1780122
8.7 0.1969562
8.8 0.1941914
8.9 0.1704346
9 0.1946829
9.1 0.1758208
9.2 0.247849
9.3 0.1987379
9.4 0.1844019
9.5 0.1678131
9.6 0.1614234
9.7 0.1823854
9.8 0.1839718
9.9 0.1718374
10 0.183849
END
# "Lock:relation"
$panel3_series1 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0 0 0
2.2 0 0 0
2.3 0 0 0
2.4 0 0 0
2.5 0 0 0
2.6 0 0 0
2.7 0 0 0
2.8 0 0 0
2.9 0 0 0
3 0 0 0
3.1 28.03694 0 28.03694
3.2 33 0 33
3.3 33 0 33
3.4 33 0 33
3.5 33 0 33
3.6 33 0 33
3.7 33 0 33
3.8 33 0 33
3.9 33 0 33
4 33 0 33
4.1 33 0 33
4.2 33 0 33
4.3 33 0 33
4.4 33 0 33
4.5 33 0 33
4.6 33 0 33
4.7 33 0 33
4.8 33 0 33
4.9 33 0 33
5 33 0 33
5.1 33 0 33
5.2 33 0 33
5.3 33 0 33
5.4 33 0 33
5.5 33 0 33
5.6 33 0 33
5.7 33 0 33
5.8 33 0 33
5.9 33 0 33
6 33 0 33
6.1 1.459904 0 1.459904
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END
# "Timeout:PgSleep"
$panel3_series2 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0.9795225 0 0.9795225
2.2 1 0 1
2.3 1 0 1
2.4 1 0 1
2.5 1 0 1
2.6 1 0 1
2.7 1 0 1
2.8 1 0 1
2.9 1 0 1
3 1 0 1
3.1 1 28.03694 29.03694
3.2 1 33 34
3.3 1 33 34
3.4 1 33 34
3.5 1 33 34
3.6 1 33 34
3.7 1 33 34
3.8 1 33 34
3.9 1 33 34
4 1 33 34
4.1 1 33 34
4.2 1 33 34
4.3 1 33 34
4.4 1 33 34
4.5 1 33 34
4.6 1 33 34
4.7 1 33 34
4.8 1 33 34
4.9 1 33 34
5 1 33 34
5.1 1 33 34
5.2 1 33 34
5.3 1 33 34
5.4 1 33 34
5.5 1 33 34
5.6 1 33 34
5.7 1 33 34
5.8 1 33 34
5.9 1 33 34
6 1 33 34
6.1 0.02047754 1.459904 1.480381
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END
# "Lock:relation"
$panel4_series1 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0 0 0
2.2 0 0 0
2.3 0 0 0
2.4 0 0 0
2.5 0 0 0
2.6 0 0 0
2.7 0 0 0
2.8 0 0 0
2.9 0 0 0
3 0 0 0
3.1 28.03694 0 28.03694
3.2 33 0 33
3.3 33 0 33
3.4 33 0 33
3.5 33 0 33
3.6 0.00066 0 0.00066
3.7 0 0 0
3.8 0 0 0
3.9 0 0 0
4 0 0 0
4.1 0 0 0
4.2 0 0 0
4.3 0 0 0
4.4 0 0 0
4.5 0 0 0
4.6 0 0 0
4.7 0 0 0
4.8 0 0 0
4.9 0 0 0
5 0 0 0
5.1 0 0 0
5.2 0 0 0
5.3 0 0 0
5.4 0 0 0
5.5 0 0 0
5.6 0 0 0
5.7 0 0 0
5.8 0 0 0
5.9 0 0 0
6 0 0 0
6.1 0 0 0
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END
# "Timeout:PgSleep"
$panel4_series2 << END
0.1 0 0 0
0.2 0 0 0
0.3 0 0 0
0.4 0 0 0
0.5 0 0 0
0.6 0 0 0
0.7 0 0 0
0.8 0 0 0
0.9 0 0 0
1 0 0 0
1.1 0 0 0
1.2 0 0 0
1.3 0 0 0
1.4 0 0 0
1.5 0 0 0
1.6 0 0 0
1.7 0 0 0
1.8 0 0 0
1.9 0 0 0
2 0 0 0
2.1 0.9795225 0 0.9795225
2.2 1 0 1
2.3 1 0 1
2.4 1 0 1
2.5 1 0 1
2.6 1 0 1
2.7 1 0 1
2.8 1 0 1
2.9 1 0 1
3 1 0 1
3.1 1 28.03694 29.03694
3.2 1 33 34
3.3 1 33 34
3.4 1 33 34
3.5 1 33 34
3.6 1 0.00066 1.00066
3.7 1 0 1
3.8 1 0 1
3.9 1 0 1
4 1 0 1
4.1 1 0 1
4.2 1 0 1
4.3 1 0 1
4.4 1 0 1
4.5 1 0 1
4.6 1 0 1
4.7 1 0 1
4.8 1 0 1
4.9 1 0 1
5 1 0 1
5.1 1 0 1
5.2 1 0 1
5.3 1 0 1
5.4 1 0 1
5.5 1 0 1
5.6 1 0 1
5.7 1 0 1
5.8 1 0 1
5.9 1 0 1
6 1 0 1
6.1 0.02047754 0 0.02047754
6.2 0 0 0
6.3 0 0 0
6.4 0 0 0
6.5 0 0 0
6.6 0 0 0
6.7 0 0 0
6.8 0 0 0
6.9 0 0 0
7 0 0 0
7.1 0 0 0
7.2 0 0 0
7.3 0 0 0
7.4 0 0 0
7.5 0 0 0
7.6 0 0 0
7.7 0 0 0
7.8 0 0 0
7.9 0 0 0
8 0 0 0
8.1 0 0 0
8.2 0 0 0
8.3 0 0 0
8.4 0 0 0
8.5 0 0 0
8.6 0 0 0
8.7 0 0 0
8.8 0 0 0
8.9 0 0 0
9 0 0 0
9.1 0 0 0
9.2 0 0 0
9.3 0 0 0
9.4 0 0 0
9.5 0 0 0
9.6 0 0 0
9.7 0 0 0
9.8 0 0 0
9.9 0 0 0
10 0 0 0
END

do for [format in formats] {
  eval "set terminal ".value(format)
  set output name.either("", "-latex").".".format
  if (format ne "txt") {
    set multiplot
    set tics scale tick(3), tick(1.5); set errorbars tick(3)
    set xtics offset 0, screen lift(3); set ytics offset 0.4, 0
    set label either("Dropping a partition behind a long reader", "\134bfseries Dropping a partition behind a long reader") at screen 0.0935, 0.9783 font bold
    set label either("lock_timeout = 0", "lock\134_timeout = 0") at screen 0.1500, 0.9472
    set label either("lock_timeout = 500ms", "lock\134_timeout = 500ms") at screen 0.3711, 0.9472
    set label "Lock:relation" at screen 0.6109, 0.9472
    set label "Timeout:PgSleep" at screen 0.7722, 0.9472
    set label "Throughput (tps)" at screen 0.0164, 0.8346 center rotate by 90
    set label "p99 latency (ms)" at screen 0.0164, 0.6342 center rotate by 90
    set label either("lock_timeout = 0", "lock\134_timeout = 0") at screen 0.5356, 0.5159 center
    set label "Waiting backends" at screen 0.0164, 0.4111 center rotate by 90
    set label either("lock_timeout = 500ms", "lock\134_timeout = 500ms") at screen 0.5356, 0.2927 center
    set label "Waiting backends" at screen 0.0164, 0.1879 center rotate by 90
    set label "Time (s)" at screen 0.5356, 0.0501 center
    set label either("Throughput peaks at 53,000 tps, above the axis. Extrapolated beyond the validated range.", "\134scriptsize Throughput peaks at 53,000 tps, above the axis. Extrapolated beyond the validated range.") at screen 0.0935, 0.0189 font small tc rgb "#555555"
    set arrow from screen 0.0935, 0.9472 to screen 0.1417, 0.9472 nohead lc rgb colour(0) dt dash(0) lw 1.40
    set arrow from screen 0.3146, 0.9472 to screen 0.3628, 0.9472 nohead lc rgb colour(1) dt dash(1) lw 1.40
    set object rectangle from screen 0.5841, 0.9547 to screen 0.6026, 0.9397 fc rgb fill(0) fs solid 1 border lc rgb "#222222" lw 0.4
    set object rectangle from screen 0.7454, 0.9547 to screen 0.7639, 0.9397 fc rgb fill(1) fs solid 1 border lc rgb "#222222" lw 0.4
    set margins at screen 0.0935, at screen 0.9778, at screen 0.7471, at screen 0.9222
    unset logscale x; set xrange [0.1:10]
    set xtics ("" (1), "" (2), "" (3), "" (4), "" (5), "" (6), "" (7), "" (8), "" (9), "" (10))
    unset logscale y; set yrange [0:4343.3208]
    set ytics ("0" (0), "1000" (1000), "2000" (2000), "3000" (3000))
    plot NaN, \
      $panel1_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 1.40, \
      $panel1_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.40
    unset label; unset arrow; unset object; unset colorbox
    set margins at screen 0.0935, at screen 0.9778, at screen 0.5467, at screen 0.7218
    unset logscale x; set xrange [0.1:10]
    set xtics ("" (1), "" (2), "" (3), "" (4), "" (5), "" (6), "" (7), "" (8), "" (9), "" (10))
    unset logscale y; set yrange [0.0789894866:4470.55576]; set logscale y
    set ytics ("" (0.08) 1, "" (0.09) 1, "0.1" (0.1), "" (0.2) 1, "" (0.3) 1, "" (0.4) 1, "" (0.5) 1, "" (0.6) 1, "" (0.7) 1, "" (0.8) 1, "" (0.9) 1, "1" (1), "" (2) 1, "" (3) 1, "" (4) 1, "" (5) 1, "" (6) 1, "" (7) 1, "" (8) 1, "" (9) 1, "10" (10), "" (20) 1, "" (30) 1, "" (40) 1, "" (50) 1, "" (60) 1, "" (70) 1, "" (80) 1, "" (90) 1, "100" (100), "" (200) 1, "" (300) 1, "" (400) 1, "" (500) 1, "" (600) 1, "" (700) 1, "" (800) 1, "" (900) 1, "1k" (1000), "" (2000) 1, "" (3000) 1, "" (4000) 1)
    plot NaN, \
      $panel2_series1 using 1:2 with lines lc rgb colour(0) dt dash(0) lw 1.40, \
      $panel2_series2 using 1:2 with lines lc rgb colour(1) dt dash(1) lw 1.40
    set margins at screen 0.0935, at screen 0.9778, at screen 0.3235, at screen 0.4986
    unset logscale x; set xrange [0.1:10]
    set xtics ("" (1), "" (2), "" (3), "" (4), "" (5), "" (6), "" (7), "" (8), "" (9), "" (10))
    unset logscale y; set yrange [0:35.7]
    set ytics ("0" (0), "10" (10), "20" (20), "30" (30))
    plot NaN, \
      $panel3_series1 using 1:3:4 with filledcurves fc rgb fill(0) fs solid 1 noborder, \
      $panel3_series1 using 1:4 with lines lc rgb "#333333" lw 0.3, \
      $panel3_series2 using 1:3:4 with filledcurves fc rgb fill(1) fs solid 1 noborder, \
      $panel3_series2 using 1:4 with lines lc rgb "#333333" lw 0.3
    set margins at screen 0.0935, at screen 0.9778, at screen 0.1004, at screen 0.2755
    unset logscale x; set xrange [0.1:10]
    set xtics ("1" (1), "2" (2), "3" (3), "4" (4), "5" (5), "6" (6), "7" (7), "8" (8), "9" (9), "10" (10))
    unset logscale y; set yrange [0:35.7]
    set ytics ("0" (0), "10" (10), "20" (20), "30" (30))
    plot NaN, \
      $panel4_series1 using 1:3:4 with filledcurves fc rgb fill(0) fs solid 1 noborder, \
      $panel4_series1 using 1:4 with lines lc rgb "#333333" lw 0.3, \
      $panel4_series2 using 1:3:4 with filledcurves fc rgb fill(1) fs solid 1 noborder, \
      $panel4_series2 using 1:4 with lines lc rgb "#333333" lw 0.3
    unset multiplot
  }
  unset output
}
