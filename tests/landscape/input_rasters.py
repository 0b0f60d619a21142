"""The landscape's rasters and masks: what is read, and what is refused."""

import csv
import math
import random
from pathlib import Path

from capped import Caps, capped
from input_support import (
    DEGREES,
    FEET,
    MERCATOR,
    NORTH,
    STRIP,
    WEST,
    arguments,
    ascii_grid,
    geotiff,
    is_close,
    on_raster,
    refused,
    report,
    save,
)
from tap import Skip, each, main, metaopt, refusal, result, test

# Habitat at both ends, with room to restore beside each.
VALLEY = [[1, 1, 1, 2, 2, 2, 2, 2, 2, 1, 1, 1]] * 5


@each([("b", -128, -100), ("i", -9999, 70000), ("f", math.nan, 41), ("f", -3.4028235e38, 41)])
def cells_of_each_type_are_counted(case):
    kind, no_data, habitat = case
    draw = random.Random(kind)
    rows = [draw.choices([habitat, 7, 0, no_data], k=9) for _ in range(70)]
    cells = [cell for row in rows for cell in row]
    size = (28.5827, 28.583)
    raster = geotiff("r.tif", rows, kind, size, no_data=None if kind == "f" else no_data)
    found = report(**on_raster(raster, habitat=habitat))["before"]
    hectares = size[0] * size[1] / 1e4
    assert is_close(found["habitat"], cells.count(habitat) * hectares)
    land = sum(cells.count(code) for code in (habitat, 7, 0)) * hectares
    assert is_close(found["pc"], found["pc_numerator"] / land**2)


@each([" nan", "nan", "NaN"])
def nan_in_an_ascii_grid_of_whole_numbers_is_no_data(first):
    found = report(**on_raster(ascii_grid("r.asc", [[first, 1, "NaN", 2]])))["before"]
    assert found["pc"] == 1 / 4


@each(["\ufeff", "\n", "Land use, 2021\r\n\r\n", "\ufeffLand use\n"])
def what_comes_before_an_ascii_grids_header_is_passed_over(start):
    plain = ascii_grid("plain.asc", STRIP)
    save("r.asc", start + Path(plain).read_text())
    assert report(**on_raster("r.asc")) == report(**on_raster(plain))
    save(
        "r.prj",
        'GEOGCS["WGS 84",DATUM["D_WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
        'PRIMEM["Greenwich",0],UNIT["Degree",0.0174532925199433]]',
    )
    refused("in degrees", **on_raster("r.asc"))


def grass_grid(rest):
    sides = "north: 4000100\nsouth: 4000000\neast: 500400\nwest: 500000\n"
    return save("r.asc", f"{sides}rows: 1\ncols: 4\n{rest}\n")


@each(
    [
        "1 * 2 1",
        "* 1 2 1",
        "null: *\n1 * 0 1",
        "type: int\n1 * 0 1",
        "type: float\n1.0 * 0.0 1.0",
        "null: -9\n1 -9 0 1",
        "null: NA\n1 NA 2 1",
    ]
)
def a_grass_grids_null_is_no_data(rest):
    found = report(**on_raster(grass_grid(rest)))["before"]
    assert is_close(found["pc"], found["pc_numerator"] / 3**2)


@each([("1 2 1", "has 3 cells"), ("1 2 1 1 1", "has 5 cells"), ("1 2 x 1", "'x' for row 1")])
def a_grass_grid_is_checked_too(case):
    refused(case[1], **on_raster(grass_grid(case[0])))


@test
def feet_become_metres():
    metres = 100 * 1200 / 3937
    raster = geotiff("r.tif", STRIP, system=FEET)
    found = report(**on_raster(raster, distance=3 * metres))["before"]
    assert is_close(found["eca"], math.sqrt(3) * metres**2 / 1e4)


@test
def degrees_are_refused_with_a_projection_for_the_place():
    raster = geotiff("r.tif", STRIP, size=(0.5, 0.5), corner=(10, 50.25), system=DEGREES)
    refused("r.tif is in degrees", "gdalwarp", "+lon_0=11 +lat_0=50 ", **on_raster(raster))
    raster = geotiff("r.tif", STRIP, size=(0.5, 0.5), corner=(10, 50.25), system=None)
    refused("seems to be in degrees", "-s_srs EPSG:4326", **on_raster(raster))


@test
def mercator_gets_a_warning():
    keys = on_raster(geotiff("r.tif", STRIP, system=MERCATOR))
    assert "inflates areas" in metaopt(["run", *arguments(**keys)]).stderr


NOT_LAND_USE = {
    "1.5 in row 1, column 2": lambda: geotiff("r", [[1, 1.5]], "f"),
    "more than 255 classes": lambda: geotiff("r", [range(256)]),
    "3 bands": lambda: geotiff("r", [[(1, 2, 3)]]),
    "every cell of r is NoData": lambda: ascii_grid("r", [[-9999]]),
    "'NA' for row 2, column 1": lambda: ascii_grid("r", [[1, 2], ["NA", 1]]),
    "'NA' for row 1, column 1": lambda: ascii_grid("r", [["NA", 1]]),
    "5 cells, but its header says 2 columns": lambda: ascii_grid("r", [[1, 2], [1, 2, 1]]),
    "save it as UTF-8": lambda: save("r", "\0".join(Path(ascii_grid("r", STRIP)).read_text())),
    "limit of 200 million": lambda: save(
        "r",
        Path(ascii_grid("r", STRIP))
        .read_text()
        .replace("nrows 1", "nrows 9999999")
        .replace("ncols 4", "ncols 21"),
    ),
}


@each(NOT_LAND_USE)
def what_is_not_land_use_is_refused(message):
    refused(message, **on_raster(NOT_LAND_USE[message]()))


@test
def a_landscape_with_no_patch_says_what_to_change():
    raster = ascii_grid("r.asc", STRIP)
    refused("no habitat", "classes 1, 2", "-p habitat=CODES", **on_raster(raster, habitat="41-43"))
    refused("2 habitat cells", "-p edge=0", **on_raster(raster, edge=1))
    refused("2 ha in 2", "lower min-area", **on_raster(raster, min_area=1.5))


@test
def a_name_is_only_ever_a_local_file_that_holds_its_cells():
    """GDAL would read each of these."""
    raster = geotiff("r.tif", STRIP)
    for name in [f"/vsisubfile/0,{raster}", f"GTIFF_DIR:1:{raster}"]:
        refused(f"cannot read '{name}'", **on_raster(name))
    pointer = (
        '<VRTDataset rasterXSize="4" rasterYSize="1"><VRTRasterBand dataType="Byte" band="1">'
        "<SimpleSource><SourceFilename>r.tif</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>"
    )
    refused("gdal_translate 'r.vrt'", **on_raster(save("r.vrt", pointer)))
    namesake = geotiff(f"GTIFF_DIR:1:{raster}", [[1, 1, 1, 2]])
    assert report(**on_raster(namesake))["before"]["habitat"] == 3


@test
def masks_lock_the_cells_that_are_not_0():
    raster = geotiff("r.tif", VALLEY)
    west = geotiff("west, all.tif", [[1] * 6 + [0] * 3 + [9] * 3] * 5, no_data=9)
    result([*arguments(**on_raster(raster, locked=west, budget=10)), "--out", "out"])
    with open("out/actions.csv") as file:
        places = [float(row["x"]) for row in csv.DictReader(file)]
    assert places and min(places) > WEST + 600, places
    Path(west).rename("west.tif")
    east = ascii_grid("east.asc", [[0] * 6 + [-2] * 6] * 5)
    assert report(**on_raster(raster, locked=f"west.tif, {east},", budget=10))["restored"] == 0
    empty = metaopt(["run", *arguments(**on_raster(raster, locked=",", budget=10))], status=2)
    assert "'locked' names no raster" in empty.stderr


@each([(STRIP, WEST + 50), ([[0, 1, 0]], WEST)])
def a_mask_on_another_grid_is_refused_with_the_command_that_aligns_it(case):
    rows, west = case
    mask = geotiff("m.tif", rows, corner=(west, NORTH))
    command = f"-te {WEST} {NORTH - 100} {WEST + 400} {NORTH} -ts 4 1 -r max 'm.tif'"
    refused("another grid", command, **on_raster(geotiff("r.tif", STRIP), locked=mask))


@test
def a_checkpoint_knows_every_file():
    keys = on_raster(
        ascii_grid("r.asc", VALLEY),
        locked=ascii_grid("m.asc", [[1] + [0] * 11] * 5),
        transitions=save("c.csv", "class,becomes\n2,1\n"),
        budget=10,
    )
    save("r.prj", 'LOCAL_CS["here",UNIT["Meter",1]]\n')
    result([*arguments(**keys), "--checkpoint", "saved"])
    for file in map(Path, ["r.asc", "r.prj", "m.asc", "c.csv"]):
        content = file.read_text()
        file.write_text(content + "\n")
        refusal("resume saved --evals 40 --quiet", f"'{file}' has changed")
        file.write_text(content)


@test
def gdal_that_does_not_fit_in_memory_is_not_called_missing():
    run = ["run", *arguments(**on_raster(ascii_grid("r.asc", VALLEY)))]
    status, complaint = capped(run, Caps(40, 20))
    if "rasters need GDAL" not in complaint:
        raise Skip("this cap does not stop the run at GDAL")
    assert status == 2 and "No such file" not in complaint and "ulimit -v" in complaint, complaint


@test
def the_format_of_r_is_no_ascii_grid():
    header = (
        f"[general]\ncreator=test\n[georeference]\nnrows=1\nncols=4\nxmin={WEST}\n"
        f"ymin={NORTH - 100}\nxmax={WEST + 400}\nymax={NORTH}\n"
        "[data]\ndatatype=INT1U\nbyteorder=little\nnbands=1\nbandorder=BIL\n"
    )
    save("r.gri", bytes(STRIP[0]))
    assert report(**on_raster(save("r.grd", header)))["before"]["habitat"] == 2


@test
def a_system_that_a_geotiff_cannot_hold_goes_beside_it():
    system = "<PAMDataset><SRS>EPSG:8857</SRS></PAMDataset>"
    result([*arguments(**on_raster(geotiff("plain.tif", STRIP))), "--out", "plain"])
    assert not list(Path("plain").glob("*.xml"))
    save("r.tif.aux.xml", system)
    result([*arguments(**on_raster(geotiff("r.tif", STRIP, system=None))), "--out", "out"])
    assert "Equal Earth" in Path("out/patches.tif.aux.xml").read_text()
    result([*arguments(**on_raster("plain.tif")), "--out", "out"])
    assert not list(Path("out").glob("*.xml"))


@test
def a_no_data_of_64_bits_is_written_so_that_it_reads_again():
    rows = [[*row[:-1], -(2**63)] for row in VALLEY]
    raster = geotiff("r.tif", rows, "q", no_data=-(2**63))
    first = result([*arguments(**on_raster(raster, budget=5)), "--out", "out"])["report"]
    again = report(**on_raster("out/land-use-after.tif"))
    assert again["before"]["habitat"] == first["after"]["habitat"]


@test
def a_flipped_raster_is_to_be_turned_before_its_mask():
    raster = save(
        "r.tif.aux.xml",
        f"<PAMDataset><GeoTransform>{WEST},100,0,{NORTH},0,100" "</GeoTransform></PAMDataset>",
    ).removesuffix(".aux.xml")
    keys = on_raster(geotiff(raster, STRIP), locked=geotiff("m.tif", STRIP))
    refused("the raster is flipped", "'r.tif' upright.tif", **keys)


main()
