"""A table of flows as the traffic, and what each flow gets."""

import pytest

from cowsim.errors import InputError
from model.model_runs import CYCLE_NS, monitor_of, run_lines
from omnetpp_support.cases import PARITY_INI
from omnetpp_support.kernels import Job, run_embedded, run_omnetpp
from omnetpp_support.records import assert_same_results

HEADER = "source,destination,rate,size,start,stop\n"
TABLE = HEADER + "0,1,0.01,100,0,1ms\n2,3,160Mbps,1KiB,500us,2ms\n2,8,0.001,32B,3ms,4ms\n"
FLOWS = ('**.source.typename = "FlowSource"', '**.source.file = "flows.csv"')
WHOLE = '*.monitor.typename = "DrainMonitor"'


def flows_of(folder, text, *lines):
    (folder / "flows.csv").write_bytes(text.encode())
    results = run_lines(folder, *lines, *FLOWS)
    scalars = results.scalars.join(results.scalars.name.str.extract(r"flow(?P<what>\w+)\[(?P<flow>\d+)]"))
    return scalars.dropna(subset="flow").pivot(index="flow", columns="what", values="value"), results


def test_flows_that_meet_no_other_get_their_rate_and_the_zero_load_latency(tmp_path):
    flows, results = flows_of(tmp_path, TABLE, "**.paced = true")
    assert monitor_of(results).state == 4
    assert list(flows.Destination) == [1, 3, 8]
    assert list(flows.Messages) == [100, 30, 32]
    assert list(flows.Throughput) == pytest.approx([0.01, 0.02, 0.001], rel=0.03)
    cycles = [visits * 32 + 8 + 3 + size - 1 for visits, size in ((1, 100), (1, 1024), (3, 32))]
    assert list(flows.Latency) == list(flows.TotalLatency) == [each * CYCLE_NS for each in cycles]


def test_two_flows_to_one_host_share_its_link_and_a_third_is_unharmed(tmp_path):
    table = "source,destination,rate,size\n0,1,0.12,1000\n2,1,0.12,1000\n4,5,0.02,1000\n"
    flows, results = flows_of(tmp_path, table, "*.monitor.messages = 20000")
    half = 1000 / (24 + 3 + 1000) / CYCLE_NS / 2
    assert list(flows.Offered) == pytest.approx([0.12, 0.12, 0.02], rel=0.05)
    assert list(flows.Throughput) == pytest.approx([half, half, flows.Offered.iloc[2]], rel=0.003)
    assert monitor_of(results).hostsBehind == 2


def test_flows_mix_with_synthetic_traffic(tmp_path):
    others = '*.host[1..].source.typename = "SyntheticSource"'
    flows, results = flows_of(tmp_path, HEADER + "0,9,0.005,32,,\n", others, "*.monitor.messages = 8000")
    assert flows.Messages.iloc[0] == pytest.approx(8000 / 16, rel=0.15)
    assert flows.Latency.iloc[0] > (3 * 32 + 8 + 3 + 31) * CYCLE_NS
    assert monitor_of(results).delivered >= 8000


def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, caplog):
    saved = "\ufeffMy flows\r\n" + TABLE.upper().replace("MBPS", " Mbps").replace(",", " ; ")
    saved = saved.replace("STOP", "STOP;Owner").replace("\n0", "\n;;\n\n0")
    assert flows_of(tmp_path, saved, WHOLE)[0].equals(flows_of(tmp_path, TABLE, WHOLE)[0])
    assert "flows.csv:2: ignored the unknown column 'owner'" in caplog.text


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0,16,0.01,32", "destination is '16'"),
        ("3,3,0.01,32", "to itself"),
        ("0,1,40%,32", "rate is '40%'"),
        ("0,1,nan,32", "rate is 'nan'"),
        ("0,1,10MBps,32", "bytes or in bits"),
        ("0,1,0.01,0", "size is '0'"),
        ("0,1,0.01,1.024", "size is '1.024'"),
        ("0,1,0.01", "size is missing"),
        ("0,1,0.01,32,5", "start is '5'.*with the unit"),
        ("0,1,0.01,32,5us,5us", "stop must be after"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(InputError, match=f"flows.csv:2: .*{cause}"):
        flows_of(tmp_path, HEADER + row)


def test_flows_outside_the_window_are_reported(tmp_path, caplog):
    flows_of(tmp_path, TABLE, "warmup-period = 1100us", "sim-time-limit = 2500us")
    assert "1 of its flows stopped within the warm-up" in caplog.text
    assert "before 1 of its flows had started or finished" in caplog.text


@pytest.mark.omnetpp
def test_both_kernels_give_the_same_flows_vectors_and_histograms(tmp_path):
    (tmp_path / "flows.csv").write_text(TABLE + "5,3,0.15,200,100us,900us\n")
    job = Job(PARITY_INI, "General").with_lines(
        '**.source.typename="FlowSource"',
        f'**.source.file="{tmp_path}/flows.csv"',
        "warmup-period=25us",
        "*.monitor.sampleInterval=20us",
        "*.monitor.latency.result-recording-modes=all",
        "*.host[*].**.bufferFill*.vector-recording=false",
    )
    assert_same_results(run_omnetpp(job, tmp_path / "omnetpp"), run_embedded(job, tmp_path / "embedded"))
