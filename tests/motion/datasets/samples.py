"""The files of publishers' downloads, each with a few clips. A video holds a line of text."""

HEADER = "label,youtube_id,time_start,time_end,split,is_cc\n"
WHOLE = "aaaaaaaaaaa_000010_000020"
DAMAGED = "bbbbbbbbbbb_000010_000020"
ABSENT = "ccccccccccc_000010_000020"
TESTED = "ddddddddddd_000010_000020"
UNLISTED = "eeeeeeeeeee_000010_000020"
REPLACEMENTS = "replacement/replacement_for_corrupted_k400"
TRAINING_ROWS = "".join(f"jog,{letter * 11},10,20,train,0\n" for letter in "abc")
KINETICS_LISTS = {
    "annotations/train.csv": HEADER + TRAINING_ROWS,
    "annotations/val.csv": f"{HEADER}jog,{'d' * 11},10,20,val,0\n",
    "annotations/test.csv": f"youtube_id,time_start,time_end,split\n{'e' * 11},10,20,test\n",
}
KINETICS_VIDEOS = {
    f"train/{WHOLE}.mp4": "whole",
    f"train/{DAMAGED}.mp4": "damaged",
    f"val/{TESTED}.mp4": "tested",
    f"test/{UNLISTED}.mp4": "unlisted",
}
KINETICS_REPLACEMENTS = {
    f"{REPLACEMENTS}/{DAMAGED}.mp4": "mended",
    f"{REPLACEMENTS}/{ABSENT}.mp4": "restored",
}
KINETICS = KINETICS_LISTS | KINETICS_VIDEOS | KINETICS_REPLACEMENTS


SSV2_LISTS = {
    "labels/labels.json": {"Moving something": "0"},
    "labels/train.json": [{"id": "1", "label": "moving a cup", "template": "Moving [something]"}],
    "labels/validation.json": [{"id": "2", "template": "Moving [something]"}],
    "labels/test.json": [{"id": "3"}],
    "labels/test-answers.csv": "3;Moving something\n",
}
SSV2_VIDEOS = {f"20bn-something-something-v2/{n}.webm": f"video {n}" for n in "123"}


UCF_LISTS = {
    "ucfTrainTestlist/classInd.txt": "1 YoYo\r\n",
    **{f"ucfTrainTestlist/trainlist0{k}.txt": "YoYo/v_YoYo_g08_c01.avi 1\r\n" for k in "123"},
    **{f"ucfTrainTestlist/testlist0{k}.txt": "YoYo/v_YoYo_g01_c01.avi\r\n" for k in "123"},
}
UCF_VIDEOS = {f"UCF-101/YoYo/v_YoYo_g0{n}_c01.avi": f"video {n}" for n in "18"}


FLIP = "gym_flic_flac_f_cm_np1_le_med_"
HMDB_LISTS = {
    f"testTrainMulti_7030_splits/flic_flac_test_split{k}.txt": f"{FLIP}0.avi 1 \n{FLIP}1.avi 2 \n"
    for k in "123"
}
HMDB_VIDEOS = {f"flic_flac/{FLIP}{n}.avi": f"video {n}" for n in "01"}
